/* Uploads from the host's memory alternate with kernels. A driver may keep a host copy of such an
 * upload. Neither a kernel nor the manual's way to read a texture back may see it instead. */
#include "tests/conformance/cases/gl/gl_cases.h"
#include "tests/conformance/fixture/image_steps.h"
#include "tests/conformance/fixture/image_tally.h"
#include "tests/conformance/renderer/gl_renderer.h"

#define ROUNDS 3

static const via_image_desc shapes[] = {
    {.label = "2D", .width = 250, .height = 130},
    {.label = "levels", .width = 256, .height = 64, .levels = 3},
    {.label = "layers", .shape = VIA_SHAPE_ARRAY, .width = 36, .height = 20, .depth = 3},
    {.label = "cube", .shape = VIA_SHAPE_CUBE, .width = 32, .height = 32},
    {.label = "3D", .shape = VIA_SHAPE_3D, .width = 20, .height = 36, .depth = 5},
};

static via_status upload(const fixture *fixture, const picture *picture)
{
    const via_resource_info *info = picture->info;
    via_gl_use use;
    GLuint name = 0;
    VIA_TRY(via_gl_get_name(fixture->bridge, picture->image, &name));
    VIA_TRY(via_gl_begin(fixture->bridge, &(via_access){picture->image, VIA_WRITE}, 1, &use));
    for (uint32_t level = 0; level < info->levels; level++)
        via_gl_write_level(gl_of(fixture->renderer), name, via_gl_format_of(info->format), info,
                           level, picture->texels + via_level_of(info, level).offset);
    return via_gl_end(fixture->bridge, use);
}

static void read_through_copy(const via_gl_table *gl, GLuint texture, const picture *picture)
{
    const via_resource_info *info = picture->info;
    via_gl_format format = via_gl_format_of(info->format);
    GLenum target = via_gl_target_of(info->shape);
    GLsizei levels = (GLsizei)info->levels;
    GLuint copy = 0;
    gl->CreateTextures(target, 1, &copy);
    if (info->shape == VIA_SHAPE_2D || info->shape == VIA_SHAPE_CUBE)
        gl->TextureStorage2D(copy, levels, format.internal, (GLsizei)info->width,
                             (GLsizei)info->height);
    else
        gl->TextureStorage3D(copy, levels, format.internal, (GLsizei)info->width,
                             (GLsizei)info->height, (GLsizei)info->depth);

    for (GLint level = 0; level < levels; level++) {
        via_level size = via_level_of(info, (uint32_t)level);
        gl->CopyImageSubData(texture, target, level, 0, 0, 0, copy, target, level, 0, 0, 0,
                             (GLsizei)size.texel_width, (GLsizei)size.texel_height,
                             (GLsizei)size.depth);
        via_gl_read_level(gl, copy, format, info, (uint32_t)level, picture->found + size.offset);
    }
    gl->DeleteTextures(1, &copy);
}

/* The plain formats are read into a pixel buffer, and the compressed ones through a copy. */
static via_status read_back(fixture *fixture, const picture *picture)
{
    if (!via_format_is(picture->info->format, VIA_LAYOUT_COMPRESSED))
        return picture_graphics_expect(fixture, picture);

    GLuint name = 0;
    VIA_TRY(via_gl_get_name(fixture->bridge, picture->image, &name));
    VIA_TRY(renderer_hold(fixture->renderer, picture->image));
    read_through_copy(gl_of(fixture->renderer), name, picture);
    VIA_TRY(renderer_let_go(fixture->renderer));
    VIA_TRY(renderer_finish(fixture->renderer));
    return fixture_compare(picture->found, picture->texels, picture->info->size, "the copy");
}

static via_status alternate(fixture *fixture, via_image_desc desc)
{
    picture picture;
    VIA_TRY(picture_create(fixture, desc, &picture));
    for (uint32_t round = 0; round < ROUNDS; round++) {
        picture_randomise(fixture, &picture);
        VIA_TRY(picture_kernel_store(fixture, &picture));
        VIA_TRY(read_back(fixture, &picture));

        picture_randomise(fixture, &picture);
        VIA_TRY(upload(fixture, &picture));
        VIA_TRY(picture_kernel_expect(fixture, &picture));
    }
    return VIA_OK;
}

static via_status alternate_in_each_shape(fixture *fixture, via_format format)
{
    image_tally tally = {0};
    for (size_t i = 0; i < VIA_COUNT(shapes); i++) {
        via_image_desc desc = shapes[i];
        desc.format = format;
        VIA_TRY(tally_add(fixture, &tally, desc.label, alternate(fixture, desc)));
    }
    return tally_finish(fixture, &tally);
}

via_status gl_image_uploads(fixture *fixture)
{
    return alternate_in_each_shape(fixture, VIA_FORMAT_RGBA8_UNORM);
}

via_status gl_compressed_image_uploads(fixture *fixture)
{
    return alternate_in_each_shape(fixture, VIA_FORMAT_BC7_UNORM);
}
