/* The caller's OpenGL context and its state. */
#include "tests/conformance/cases/cases.h"
#include "tests/conformance/cases/gl/gl_cases.h"
#include "tests/conformance/fixture/image_steps.h"
#include "tests/conformance/fixture/steps.h"
#include "tests/conformance/monitor/monitor.h"
#include "tests/conformance/renderer/gl_renderer.h"

#include <viaduct/vulkan.h>

static via_status calls_are_refused(trial *trial, via_resource buffer, via_status status)
{
    via_bridge *bridge = trial->bridge;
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
    if (trial->info->transport == VIA_TRANSPORT_REGISTERED)
        REFUSED(status, "current", via_map(bridge, &access, 1, trial->stream, &mapped));
    return VIA_OK;
}

static via_status without_its_context(trial *trial)
{
    via_resource buffer;
    via_resource doomed;
    via_bridge *other = NULL;
    via_egl_context stranger;
    VIA_TRY(trial_buffer(trial, STAMP_SIZE, &buffer));
    VIA_TRY(trial_buffer(trial, STAMP_SIZE, &doomed));
    VIA_TRY(kernel_stamp(trial, trial->stream, buffer, 7, 0));
    VIA_TRY(via_bridge_wait(trial->bridge));

    via_egl_release(&trial->egl);
    VIA_TRY(calls_are_refused(trial, buffer, VIA_ERROR_NO_CONTEXT));
    REFUSED(VIA_ERROR_NO_CONTEXT, "current", via_bridge_create(&trial->desc, &other));
    VIA_TRY(via_resource_destroy(trial->bridge, doomed));
    CHECK(trial_counters(trial).deferred_resources == 1);

    VIA_TRY(via_egl_create(trial->desc.device, &stranger));
    VIA_TRY(calls_are_refused(trial, buffer, VIA_ERROR_WRONG_CONTEXT));
    via_egl_destroy(&stranger);

    VIA_TRY(via_egl_make_current(&trial->egl));
    return graphics_expect(trial, buffer, 0, &(uint32_t){7}, STAMP_SIZE);
}

static via_status outlive_a_context(trial *trial)
{
    via_egl_context doomed;
    via_bridge *bridge = NULL;
    via_resource buffer;
    VIA_TRY(via_egl_create(trial->desc.device, &doomed));
    VIA_TRY(via_bridge_create(&trial->desc, &bridge));
    VIA_TRY(via_buffer_create(bridge, &VIA_DESC(via_buffer_desc, .size = STAMP_SIZE), &buffer));
    VIA_TRY(via_bridge_wait(bridge));
    via_egl_destroy(&doomed);

    REFUSED(VIA_ERROR_NO_CONTEXT, "current", via_bridge_destroy(bridge));
    trial->tolerated = TOLERATE_FORCED_SIGNAL;
    VIA_TRY(via_gl_forget_context(bridge));
    REFUSED(VIA_ERROR_DEVICE_LOST, "context has been destroyed", via_bridge_wait(bridge));
    VIA_TRY(via_bridge_destroy(bridge));
    return via_egl_make_current(&trial->egl);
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
}

static via_status use_an_image(trial *trial, picture *picture)
{
    VIA_TRY(picture_create(
        trial, (via_image_desc){.format = VIA_FORMAT_R8_UNORM, .width = 13, .height = 5}, picture));
    picture_randomise(trial, picture);
    VIA_TRY(picture_kernel_store(trial, picture));
    VIA_TRY(painter_hold(trial->painter, picture->image));
    VIA_TRY(painter_let_go(trial->painter));
    return picture_kernel_expect(trial, picture);
}

static via_status state_is_left_alone(trial *trial)
{
    const via_gl_table *gl = gl_of(trial->painter);
    GLint before[VIA_COUNT(watched)];
    GLint after[VIA_COUNT(watched)];
    GLuint texture = 0;
    gl->GenTextures(1, &texture);
    set_state(gl, ((gl_painter *)trial->painter)->ballast, texture, 3);
    read_state(gl, before);

    picture picture;
    via_resource other;
    gl->Enable(GL_NONE);
    VIA_TRY(use_an_image(trial, &picture));
    CHECK(via_gl_register(trial->bridge, &VIA_DESC(via_gl_object_desc, .name = 9999), &other) !=
          VIA_OK);
    CHECK(gl->GetError() == GL_INVALID_ENUM);
    CHECK(gl->GetError() == GL_NO_ERROR);

    read_state(gl, after);
    VIA_TRY(trial_compare(after, before, sizeof before, "OpenGL's state"));
    set_state(gl, 0, 0, 0);
    gl->DeleteTextures(1, &texture);
    return picture_graphics_expect(trial, &picture);
}

static via_status label_reaches_opengl(trial *trial)
{
    via_resource buffer;
    GLuint name = 0;
    char label[16] = "";
    VIA_TRY(trial_buffer(trial, STAMP_SIZE, &buffer));
    VIA_TRY(via_gl_get_name(trial->bridge, buffer, &name));
    gl_of(trial->painter)->GetObjectLabel(GL_BUFFER, name, sizeof label, NULL, label);
    CHECK(strcmp(label, "specimen") == 0);
    return VIA_OK;
}

static via_status misuse(trial *trial)
{
    via_resource buffer;
    via_gl_use use;
    VkBuffer other = NULL;
    VIA_TRY(trial_buffer(trial, STAMP_SIZE, &buffer));
    VIA_TRY(via_gl_begin(trial->bridge, &(via_access){buffer, VIA_READ}, 1, &use));
    VIA_TRY(via_gl_end(trial->bridge, use));
    REFUSED(VIA_ERROR_USE_NOT_OPEN, "exactly once", via_gl_end(trial->bridge, use));
    REFUSED(VIA_ERROR_INVALID_ARGUMENT, "a Vulkan call",
            via_vk_get_buffer(trial->bridge, buffer, &other));
    return VIA_OK;
}

/* A context takes its objects with it. */
static via_status context_dies_first(trial *trial)
{
    int64_t before = monitor_holdings().counts[HELD_OPENGL_OBJECTS];
    VIA_TRY(outlive_a_context(trial));
    monitor_note_held(HELD_OPENGL_OBJECTS, before - monitor_holdings().counts[HELD_OPENGL_OBJECTS]);
    return VIA_OK;
}

const trial_case opengl_cases[] = {
    {"opengl.without_its_context", without_its_context, NEEDS_OPENGL},
    {"opengl.context_dies_first", context_dies_first, NEEDS_OPENGL},
    {"opengl.switches_context", gl_switches_context, NEEDS_OPENGL},
    {"opengl.state_is_left_alone", state_is_left_alone, NEEDS_OPENGL},
    {"opengl.outlives_vulkan_instances", gl_outlives_vulkan_instances, NEEDS_OPENGL},
    {"opengl.pending_errors_survive", gl_pending_errors_survive, NEEDS_OPENGL},
    {"opengl.mapped_buffer_is_refused", gl_mapped_buffer_is_refused, NEEDS_OPENGL | NEEDS_STAGED},
    {"opengl.immediate_mode_draws", gl_immediate_mode_draws, NEEDS_OPENGL},
    {"opengl.pixel_transfer_modes", gl_pixel_transfer_modes, NEEDS_OPENGL},
    {"opengl.label_reaches_opengl", label_reaches_opengl, NEEDS_OPENGL},
    {"opengl.misuse", misuse, NEEDS_OPENGL},
    {0},
};
