/* The caller's own OpenGL objects, as resources. */
#include "tests/conformance/cases/cases.h"
#include "tests/conformance/cases/gl/gl_cases.h"
#include "tests/conformance/fixture/image_steps.h"
#include "tests/conformance/fixture/steps.h"
#include "tests/conformance/renderer/gl_renderer.h"

#define SIZE ((size_t)1001)

static via_status register_object(fixture *fixture, GLuint name, GLenum target,
                                  via_resource *resource)
{
    VIA_TRY(via_gl_register(
        fixture->bridge, &VIA_DESC(via_gl_object_desc, .name = name, .target = target), resource));
    return fixture_keep(fixture, *resource);
}

static via_status buffer_keeps_its_contents(fixture *fixture)
{
    const via_gl_table *gl = gl_of(fixture->renderer);
    uint8_t *bytes = NULL;
    GLuint name = 0;
    via_resource buffer;
    VIA_TRY(fixture_random_bytes(fixture, 2 * SIZE, &bytes));
    gl->CreateBuffers(1, &name);
    gl->NamedBufferStorage(name, SIZE, bytes, 0);

    VIA_TRY(register_object(fixture, name, 0, &buffer));
    VIA_TRY(kernel_expect(fixture, buffer, 0, bytes, SIZE));
    VIA_TRY(kernel_store(fixture, (via_access){buffer, VIA_WRITE}, 0, bytes + SIZE, SIZE));
    VIA_TRY(graphics_expect(fixture, buffer, 0, bytes + SIZE, SIZE));

    VIA_TRY(fixture_tidy(fixture));
    CHECK(gl->IsBuffer(name));
    gl->DeleteBuffers(1, &name);
    return VIA_OK;
}

static via_status textures_of_each_target(fixture *fixture)
{
    static const struct {
        GLenum target;
        GLsizei levels;
        GLsizei depth;
    } kinds[] = {{GL_TEXTURE_2D, 1, 1},       {GL_TEXTURE_2D, 3, 1}, {GL_TEXTURE_RECTANGLE, 1, 1},
                 {GL_TEXTURE_CUBE_MAP, 2, 6}, {GL_TEXTURE_3D, 2, 5}, {GL_TEXTURE_2D_ARRAY, 3, 4}};
    const via_gl_table *gl = gl_of(fixture->renderer);

    for (size_t i = 0; i < VIA_COUNT(kinds); i++) {
        GLuint name = 0;
        gl->CreateTextures(kinds[i].target, 1, &name);
        if (kinds[i].target == GL_TEXTURE_3D || kinds[i].target == GL_TEXTURE_2D_ARRAY)
            gl->TextureStorage3D(name, kinds[i].levels, GL_RG16UI, 19, 19, kinds[i].depth);
        else
            gl->TextureStorage2D(name, kinds[i].levels, GL_RG16UI, 19, 19);

        via_resource image;
        picture picture;
        VIA_TRY(register_object(fixture, name, kinds[i].target, &image));
        VIA_TRY(picture_wrap(fixture, image, &picture));
        CHECK(picture.info->format == VIA_FORMAT_RG16_UINT && picture.info->width == 19);
        CHECK(picture.info->levels == (uint32_t)kinds[i].levels &&
              picture.info->depth == (uint32_t)kinds[i].depth);
        VIA_TRY(picture_round_trip(fixture, &picture));
        VIA_TRY(fixture_tidy(fixture));
        gl->DeleteTextures(1, &name);
    }
    return VIA_OK;
}

static via_status exchange_with_framebuffer(fixture *fixture, picture *picture)
{
    const via_gl_table *gl = gl_of(fixture->renderer);
    const via_resource_info *info = picture->info;
    picture_randomise(fixture, picture);
    VIA_TRY(picture_kernel_store(fixture, picture));

    VIA_TRY(renderer_hold(fixture->renderer, picture->image));
    gl->PixelStorei(GL_PACK_ALIGNMENT, 1);
    gl->ReadPixels(0, 0, (GLsizei)info->width, (GLsizei)info->height, GL_RGBA, GL_UNSIGNED_BYTE,
                   picture->found);
    gl->ClearBufferfv(GL_COLOR, 0, (GLfloat[]){1, 1, 1, 1});
    VIA_TRY(renderer_let_go(fixture->renderer));

    VIA_TRY(fixture_compare(picture->found, picture->texels, info->size, "the renderbuffer"));
    memset(picture->texels, UINT8_MAX, info->size);
    return picture_kernel_expect(fixture, picture);
}

static via_status renderbuffer(fixture *fixture)
{
    const via_gl_table *gl = gl_of(fixture->renderer);
    GLuint name = 0;
    GLuint framebuffer = 0;
    gl->CreateRenderbuffers(1, &name);
    gl->NamedRenderbufferStorage(name, GL_RGBA8, 33, 7);
    gl->CreateFramebuffers(1, &framebuffer);
    gl->NamedFramebufferRenderbuffer(framebuffer, GL_COLOR_ATTACHMENT0, GL_RENDERBUFFER, name);
    gl->BindFramebuffer(GL_FRAMEBUFFER, framebuffer);

    via_resource image;
    picture picture;
    VIA_TRY(register_object(fixture, name, GL_RENDERBUFFER, &image));
    VIA_TRY(picture_wrap(fixture, image, &picture));
    VIA_TRY(exchange_with_framebuffer(fixture, &picture));
    VIA_TRY(fixture_tidy(fixture));

    gl->NamedRenderbufferStorageMultisample(name, 4, GL_RGBA8, 33, 7);
    REFUSED(VIA_ERROR_UNSUPPORTED, "multisampled",
            register_object(fixture, name, GL_RENDERBUFFER, &image));
    gl->DeleteFramebuffers(1, &framebuffer);
    gl->DeleteRenderbuffers(1, &name);
    return VIA_OK;
}

static via_status reallocated(fixture *fixture)
{
    const via_gl_table *gl = gl_of(fixture->renderer);
    uint8_t *bytes = NULL;
    GLuint name = 0;
    via_resource buffer;
    VIA_TRY(fixture_random_bytes(fixture, 1000 * SIZE, &bytes));
    gl->CreateBuffers(1, &name);
    gl->NamedBufferData(name, SIZE, NULL, GL_DYNAMIC_DRAW);
    VIA_TRY(register_object(fixture, name, 0, &buffer));
    VIA_TRY(kernel_stamp(fixture, fixture->stream, buffer, 1, 0));
    VIA_TRY(via_bridge_wait(fixture->bridge));

    gl->NamedBufferData(name, 1000 * SIZE, bytes, GL_DYNAMIC_DRAW);
    REFUSED(VIA_ERROR_INVALID_OBJECT, "via_gl_register_again",
            fixture->info->transport == VIA_TRANSPORT_STAGED
                ? renderer_hold(fixture->renderer, buffer)
                : kernel_stamp(fixture, fixture->stream, buffer, 2, 0));
    VIA_TRY(via_gl_register_again(fixture->bridge, buffer));
    VIA_TRY(kernel_expect(fixture, buffer, 0, bytes, 1000 * SIZE));

    VIA_TRY(kernel_stamp(fixture, fixture->stream, buffer, 3, 10000));
    VIA_TRY(via_resource_destroy(fixture->bridge, buffer));
    VIA_TRY(register_object(fixture, name, 0, &buffer));
    VIA_TRY(kernel_expect(fixture, buffer, SIZE, bytes + SIZE, SIZE));
    VIA_TRY(fixture_tidy(fixture));
    gl->DeleteBuffers(1, &name);
    return VIA_OK;
}

static via_status bad_objects(fixture *fixture)
{
    const via_gl_table *gl = gl_of(fixture->renderer);
    const via_status invalid = VIA_ERROR_INVALID_OBJECT;
    GLuint buffer = 0;
    GLuint texture = 0;
    via_resource resource;
    gl->CreateBuffers(1, &buffer);
    gl->CreateTextures(GL_TEXTURE_2D, 1, &texture);

    REFUSED(invalid, "not the name of a buffer", register_object(fixture, 0, 0, &resource));
    REFUSED(invalid, "not the name of a texture",
            register_object(fixture, 9999, GL_TEXTURE_2D, &resource));
    REFUSED(invalid, "not the name of a renderbuffer",
            register_object(fixture, 9999, GL_RENDERBUFFER, &resource));
    REFUSED(invalid, "no storage", register_object(fixture, buffer, 0, &resource));
    REFUSED(invalid, "no storage", register_object(fixture, texture, GL_TEXTURE_2D, &resource));
    REFUSED(invalid, "has the target", register_object(fixture, texture, GL_TEXTURE_3D, &resource));
    REFUSED(VIA_ERROR_INVALID_ARGUMENT, "not a target",
            register_object(fixture, 9999, GL_TEXTURE_1D, &resource));

    gl->TextureStorage2D(texture, 1, GL_RGB5_A1, 4, 4);
    gl->NamedBufferData(buffer, SIZE, NULL, GL_DYNAMIC_DRAW);
    REFUSED(VIA_ERROR_UNSUPPORTED_FORMAT, "use GL_RGBA8",
            register_object(fixture, texture, GL_TEXTURE_2D, &resource));
    VIA_TRY(register_object(fixture, buffer, 0, &resource));
    REFUSED(VIA_ERROR_ALREADY_REGISTERED, "already",
            register_object(fixture, buffer, 0, &resource));

    VIA_TRY(fixture_tidy(fixture));
    gl->DeleteBuffers(1, &buffer);
    gl->DeleteTextures(1, &texture);
    return VIA_OK;
}

static via_status has_the_best_transport(fixture *apart)
{
    CHECK(apart->info->transport == VIA_TRANSPORT_STAGED ||
          (apart->cuda && apart->info->transport == VIA_TRANSPORT_REGISTERED));
    CHECK(apart->parent->info->transport != VIA_TRANSPORT_REGISTERED ||
          apart->info->transport == VIA_TRANSPORT_REGISTERED);
    return buffer_keeps_its_contents(apart);
}

static via_status registered_otherwise_staged(fixture *fixture)
{
    via_bridge_desc desc = fixture->desc;
    desc.api = VIA_API_DEFAULT;
    desc.transport = VIA_TRANSPORT_DEFAULT;
    desc.flags |= VIA_BRIDGE_REGISTER_OBJECTS | VIA_BRIDGE_ALLOW_STAGED;
    return fixture_elsewhere(fixture, &desc, has_the_best_transport);
}

const fixture_case object_cases[] = {
    {"object.buffer_keeps_its_contents", buffer_keeps_its_contents, NEEDS_OBJECTS},
    {"object.textures_of_each_target", textures_of_each_target, NEEDS_OBJECTS},
    {"object.renderbuffer", renderbuffer, NEEDS_OBJECTS},
    {"object.reallocated", reallocated, NEEDS_OBJECTS},
    {"object.bad_objects", bad_objects, NEEDS_OBJECTS},
    {"object.registered_otherwise_staged", registered_otherwise_staged, NEEDS_OBJECTS},
    {"format.opengl_rgb", gl_rgb_formats, NEEDS_OBJECTS},
    {"format.opengl_luminance", gl_luminance_formats, NEEDS_OBJECTS},
    {"format.opengl_renderbuffer", gl_renderbuffer_formats, NEEDS_OBJECTS},
    {"format.opengl_unshareable", gl_unshareable_formats, NEEDS_OBJECTS},
    {"opengl.registers_after_immediate_draw", gl_registers_after_immediate_draw, NEEDS_OBJECTS},
    {"opengl.base_and_max_level", gl_base_and_max_level, NEEDS_OBJECTS},
    {"opengl.texture_views", gl_texture_views, NEEDS_OBJECTS},
    {"opengl.respecified_texture", gl_respecified_texture, NEEDS_OBJECTS},
    {0},
};
