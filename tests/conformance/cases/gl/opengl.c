/* The caller's OpenGL context and its state. */
#include "tests/conformance/cases/cases.h"
#include "tests/conformance/cases/gl/gl_cases.h"
#include "tests/conformance/fixture/image_steps.h"
#include "tests/conformance/fixture/steps.h"
#include "tests/conformance/monitor/monitor.h"
#include "tests/conformance/renderer/gl_renderer.h"

#include <viaduct/vulkan.h>

static via_status calls_are_refused(fixture *fixture, via_resource buffer, via_status status)
{
    via_bridge *bridge = fixture->bridge;
    via_resource other;
    via_mapping mapped;
    via_access access = {buffer, VIA_READ};
    via_gl_use use = {0};

    REFUSED(status, "current", via_gl_begin(bridge, &access, 1, &use));
    REFUSED(status, "current", via_gl_end(bridge, use));
    REFUSED(status, "current",
            via_buffer_create(bridge, &VIA_DESC(via_buffer_desc, .size = 1), &other));
    REFUSED(status, "current",
            via_image_create(bridge, &VIA_DESC(via_image_desc, .width = 1, .height = 1), &other));
    REFUSED(status, "current",
            via_gl_register(bridge, &VIA_DESC(via_gl_object_desc, .name = 1), &other));
    REFUSED(status, "current", via_bridge_destroy(bridge));
    if (fixture->info->transport == VIA_TRANSPORT_REGISTERED)
        REFUSED(status, "current", via_map(bridge, &access, 1, fixture->stream, &mapped));
    return VIA_OK;
}

static via_status without_its_context(fixture *fixture)
{
    via_resource buffer;
    via_resource doomed;
    via_bridge *other = NULL;
    via_gl_headless stranger;
    VIA_TRY(fixture_buffer(fixture, STAMP_SIZE, &buffer));
    VIA_TRY(fixture_buffer(fixture, STAMP_SIZE, &doomed));
    VIA_TRY(kernel_stamp(fixture, fixture->stream, buffer, 7, 0));
    VIA_TRY(via_bridge_wait(fixture->bridge));

    via_gl_headless_release(&fixture->headless);
    VIA_TRY(calls_are_refused(fixture, buffer, VIA_ERROR_NO_CONTEXT));
    REFUSED(VIA_ERROR_NO_CONTEXT, "current", via_bridge_create(&fixture->desc, &other));
    VIA_TRY(via_resource_destroy(fixture->bridge, doomed));
    CHECK(fixture_counters(fixture).deferred_resources == 1);

    VIA_TRY(via_gl_headless_create(fixture->desc.device, &stranger));
    VIA_TRY(calls_are_refused(fixture, buffer, VIA_ERROR_WRONG_CONTEXT));
    via_gl_headless_destroy(&stranger);

    VIA_TRY(via_gl_headless_make_current(&fixture->headless));
    return graphics_expect(fixture, buffer, 0, &(uint32_t){7}, STAMP_SIZE);
}

static via_status outlive_a_context(fixture *fixture)
{
    via_gl_headless doomed;
    via_bridge *bridge = NULL;
    via_resource buffer;
    VIA_TRY(via_gl_headless_create(fixture->desc.device, &doomed));
    VIA_TRY(via_bridge_create(&fixture->desc, &bridge));
    VIA_TRY(via_buffer_create(bridge, &VIA_DESC(via_buffer_desc, .size = STAMP_SIZE), &buffer));
    VIA_TRY(via_bridge_wait(bridge));
    via_gl_headless_destroy(&doomed);

    REFUSED(VIA_ERROR_NO_CONTEXT, "current", via_bridge_destroy(bridge));
    fixture->tolerated = TOLERATE_FORCED_SIGNAL;
    VIA_TRY(via_gl_forget_context(bridge));
    REFUSED(VIA_ERROR_DEVICE_LOST, "context has been destroyed", via_bridge_wait(bridge));
    VIA_TRY(via_bridge_destroy(bridge));
    return via_gl_headless_make_current(&fixture->headless);
}

static const GLenum watched[] = {
    GL_ARRAY_BUFFER_BINDING,
    GL_COPY_READ_BUFFER_BINDING,
    GL_COPY_WRITE_BUFFER_BINDING,
    GL_PIXEL_PACK_BUFFER_BINDING,
    GL_PIXEL_UNPACK_BUFFER_BINDING,
    GL_TEXTURE_BINDING_2D,
    GL_RENDERBUFFER_BINDING,
    GL_DRAW_FRAMEBUFFER_BINDING,
    GL_ACTIVE_TEXTURE,
    GL_LINE_WIDTH,
    GL_PACK_ALIGNMENT,
    GL_UNPACK_ALIGNMENT,
    GL_PACK_ROW_LENGTH,
    GL_UNPACK_SKIP_ROWS,
    GL_PACK_COMPRESSED_BLOCK_SIZE,
    GL_UNPACK_COMPRESSED_BLOCK_WIDTH,
};

static void read_state(const via_gl_table *gl, GLint *state)
{
    for (size_t i = 0; i < VIA_COUNT(watched); i++)
        gl->GetIntegerv(watched[i], &state[i]);
}

static void set_state(const via_gl_table *gl, GLuint buffer, GLuint texture, GLint oddness)
{
    gl->BindBuffer(GL_ARRAY_BUFFER, buffer);
    gl->BindBuffer(GL_PIXEL_PACK_BUFFER, buffer);
    gl->BindBuffer(GL_PIXEL_UNPACK_BUFFER, buffer);
    gl->BindTexture(GL_TEXTURE_2D, texture);
    gl->PixelStorei(GL_PACK_ALIGNMENT, 8);
    gl->PixelStorei(GL_UNPACK_ALIGNMENT, 8);
    gl->PixelStorei(GL_PACK_ROW_LENGTH, oddness);
    gl->PixelStorei(GL_UNPACK_SKIP_ROWS, oddness);

    /* These are BC7's, and the image is BC1. */
    gl->PixelStorei(GL_PACK_COMPRESSED_BLOCK_WIDTH, oddness ? VIA_BLOCK_SIDE : 0);
    gl->PixelStorei(GL_PACK_COMPRESSED_BLOCK_SIZE, oddness ? 16 : 0);
    gl->PixelStorei(GL_UNPACK_COMPRESSED_BLOCK_WIDTH, oddness ? VIA_BLOCK_SIDE : 0);
    gl->PixelStorei(GL_UNPACK_COMPRESSED_BLOCK_HEIGHT, oddness ? VIA_BLOCK_SIDE : 0);
    gl->PixelStorei(GL_UNPACK_COMPRESSED_BLOCK_SIZE, oddness ? 16 : 0);
}

static via_status use_an_image(fixture *fixture, via_format format, picture *picture)
{
    VIA_TRY(picture_create(fixture, (via_image_desc){.format = format, .width = 13, .height = 5},
                           picture));
    picture_randomise(fixture, picture);
    VIA_TRY(picture_kernel_store(fixture, picture));
    VIA_TRY(renderer_hold(fixture->renderer, picture->image));
    VIA_TRY(renderer_let_go(fixture->renderer));
    return picture_kernel_expect(fixture, picture);
}

static via_status state_is_left_alone(fixture *fixture)
{
    const via_gl_table *gl = gl_of(fixture->renderer);
    GLint before[VIA_COUNT(watched)];
    GLint after[VIA_COUNT(watched)];
    GLuint texture = 0;
    gl->GenTextures(1, &texture);
    set_state(gl, ((gl_renderer *)fixture->renderer)->ballast, texture, 3);
    read_state(gl, before);

    picture picture;
    via_resource other;
    gl->Enable(GL_NONE);
    if (fixture->info->transport == VIA_TRANSPORT_STAGED && !fixture->desc.runtime)
        VIA_TRY(use_an_image(fixture, VIA_FORMAT_BC1_UNORM, &picture));
    VIA_TRY(use_an_image(fixture, VIA_FORMAT_R8_UNORM, &picture));
    CHECK(via_gl_register(fixture->bridge, &VIA_DESC(via_gl_object_desc, .name = 9999), &other) !=
          VIA_OK);
    CHECK(gl->GetError() == GL_INVALID_ENUM);
    CHECK(gl->GetError() == GL_NO_ERROR);

    read_state(gl, after);
    VIA_TRY(fixture_compare(after, before, sizeof before, "OpenGL's state"));
    set_state(gl, 0, 0, 0);
    gl->DeleteTextures(1, &texture);
    return picture_graphics_expect(fixture, &picture);
}

static via_status label_reaches_opengl(fixture *fixture)
{
    via_resource buffer;
    GLuint name = 0;
    char label[16] = "";
    VIA_TRY(fixture_buffer(fixture, STAMP_SIZE, &buffer));
    VIA_TRY(via_gl_get_name(fixture->bridge, buffer, &name));
    gl_of(fixture->renderer)->GetObjectLabel(GL_BUFFER, name, sizeof label, NULL, label);
    CHECK(strcmp(label, "specimen") == 0);
    return VIA_OK;
}

static via_status misuse(fixture *fixture)
{
    via_resource buffer;
    via_gl_use use;
    VkBuffer other = NULL;
    VIA_TRY(fixture_buffer(fixture, STAMP_SIZE, &buffer));
    VIA_TRY(via_gl_begin(fixture->bridge, &(via_access){buffer, VIA_READ}, 1, &use));
    VIA_TRY(via_gl_end(fixture->bridge, use));
    REFUSED(VIA_ERROR_USE_NOT_OPEN, "exactly once", via_gl_end(fixture->bridge, use));
    REFUSED(VIA_ERROR_INVALID_ARGUMENT, "a Vulkan call",
            via_vk_get_buffer(fixture->bridge, buffer, &other));
    return VIA_OK;
}

/* Destroying a context frees its objects, and the bridge must still be destroyable. */
static via_status context_dies_first(fixture *fixture)
{
    int64_t before = monitor_holdings().counts[HELD_OPENGL_OBJECTS];
    VIA_TRY(outlive_a_context(fixture));
    monitor_note_held(HELD_OPENGL_OBJECTS, before - monitor_holdings().counts[HELD_OPENGL_OBJECTS]);
    return VIA_OK;
}

const fixture_case opengl_cases[] = {
    {"opengl.without_its_context", without_its_context, NEEDS_OPENGL},
    {"opengl.context_dies_first", context_dies_first, NEEDS_OPENGL},
    {"opengl.switches_context", gl_switches_context, NEEDS_OPENGL},
    {"opengl.state_is_left_alone", state_is_left_alone, NEEDS_OPENGL},
    {"opengl.outlives_vulkan_instances", gl_outlives_vulkan_instances, NEEDS_OPENGL},
    {"opengl.pending_errors_survive", gl_pending_errors_survive, NEEDS_OPENGL},
    {"opengl.mapped_buffer_is_refused", gl_mapped_buffer_is_refused, NEEDS_OPENGL | NEEDS_STAGED},
    {"opengl.immediate_mode_draws", gl_immediate_mode_draws, NEEDS_OPENGL},
    {"opengl.pixel_transfer_modes", gl_pixel_transfer_modes, NEEDS_OPENGL},
    {"opengl.image_uploads", gl_image_uploads, NEEDS_OPENGL},
    {"opengl.compressed_image_uploads", gl_compressed_image_uploads, NEEDS_OPENGL},
    {"opengl.label_reaches_opengl", label_reaches_opengl, NEEDS_OPENGL},
    {"opengl.misuse", misuse, NEEDS_OPENGL},
    {"share_group.takes_turns", gl_group_takes_turns, NEEDS_OPENGL},
    {"share_group.on_two_threads", gl_group_on_two_threads, NEEDS_OPENGL},
    {"share_group.fences", gl_group_fences, NEEDS_OPENGL},
    {"share_group.misuse", gl_group_misuse, NEEDS_OPENGL},
    {0},
};
