/* Uploads from the host's memory alternate with kernels. A driver may keep a host copy of such an
 * upload, which neither a kernel nor a read into a pixel buffer may see in the texture's place. */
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

static via_status alternate(fixture *fixture, via_image_desc desc)
{
    picture picture;
    VIA_TRY(picture_create(fixture, desc, &picture));
    for (uint32_t round = 0; round < ROUNDS; round++) {
        picture_randomise(fixture, &picture);
        VIA_TRY(picture_kernel_store(fixture, &picture));
        VIA_TRY(picture_graphics_expect(fixture, &picture));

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
