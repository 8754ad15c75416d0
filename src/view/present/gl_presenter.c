/* The viewer on OpenGL. Row 0 of its picture is the top, as on Vulkan, so presenting flips it. */
#include "view/present/gl_pipeline_raster.h"
#include "view/present/presenter.h"

#include <stdlib.h>

typedef struct gl_presenter {
    via_presenter base;
    via_gl_table gl;
    via_raster raster;
    const via_window *window;
    int swap_interval; /* -1 until it is set */
    GLsizei width;
    GLsizei height;
    GLuint picture;
    GLuint framebuffer;
    GLsync frames[VIA_FRAMES_IN_FLIGHT];
    uint32_t turn;
    via_gl_pipeline_raster pipeline;
} gl_presenter;

static via_status await(const gl_presenter *presenter, GLsync *fence)
{
    uint32_t timeout_ms = via_bridge_get_info(presenter->base.bridge)->timeout_ms;
    via_status status = via_gl_await(&presenter->gl, fence, VIA_MIN(VIA_FIRST_WAIT_MS, timeout_ms));
    if (status != VIA_ERROR_TIMEOUT)
        return status;
    VIA_TRY(via_bridge_wait(presenter->base.bridge));
    return via_gl_await(&presenter->gl, fence, timeout_ms);
}

static via_status resize(via_presenter *base, uint32_t width, uint32_t height)
{
    gl_presenter *presenter = (gl_presenter *)base;
    const via_gl_table *gl = &presenter->gl;
    GLint limit = 0;
    gl->GetIntegerv(GL_MAX_TEXTURE_SIZE, &limit);
    if (VIA_MAX(width, height) > (uint32_t)limit)
        return VIA_FAIL(VIA_ERROR_LIMIT, "OpenGL draws at most %d pixels each way here", limit);

    presenter->width = (GLsizei)width;
    presenter->height = (GLsizei)height;
    via_gl_renew_texture(gl, &presenter->picture, GL_RGBA8, presenter->width, presenter->height);
    gl->NamedFramebufferTexture(presenter->framebuffer, GL_COLOR_ATTACHMENT0, presenter->picture,
                                0);
    if (presenter->raster == VIA_RASTER_PIPELINE)
        via_gl_pipeline_raster_attach(gl, &presenter->pipeline, presenter->picture,
                                      presenter->width, presenter->height);
    return via_gl_check(gl, "allocating the viewer's picture");
}

static via_status begin_frame(gl_presenter *presenter, via_resource source, GLuint *name,
                              via_gl_use *use)
{
    via_bridge *bridge = presenter->base.bridge;
    VIA_TRY(await(presenter, &presenter->frames[presenter->turn]));
    VIA_TRY(via_gl_get_name(bridge, source, name));
    return via_gl_begin(bridge, &(via_access){source, VIA_READ}, 1, use);
}

static via_status end_frame(gl_presenter *presenter, via_gl_use use)
{
    presenter->frames[presenter->turn] = presenter->gl.FenceSync(GL_SYNC_GPU_COMMANDS_COMPLETE, 0);
    presenter->turn = (presenter->turn + 1) % VIA_FRAMES_IN_FLIGHT;
    return via_gl_end(presenter->base.bridge, use);
}

static via_status take_pixels(via_presenter *base, via_resource pixels, bool overlay)
{
    gl_presenter *presenter = (gl_presenter *)base;
    const via_gl_table *gl = &presenter->gl;
    GLuint buffer = 0;
    via_gl_use use;
    VIA_TRY(begin_frame(presenter, pixels, &buffer, &use));

    if (overlay) {
        via_gl_pipeline_raster_overlay(gl, &presenter->pipeline, buffer, presenter->width,
                                       presenter->height);
        return end_frame(presenter, use);
    }

    gl->BindBuffer(GL_PIXEL_UNPACK_BUFFER, buffer);
    gl->TextureSubImage2D(presenter->picture, 0, 0, 0, presenter->width, presenter->height, GL_RGBA,
                          GL_UNSIGNED_BYTE, NULL);
    gl->BindBuffer(GL_PIXEL_UNPACK_BUFFER, 0);
    return end_frame(presenter, use);
}

static via_status draw_points(via_presenter *base, via_resource points, uint32_t count,
                              const via_point_style *style)
{
    gl_presenter *presenter = (gl_presenter *)base;
    GLuint buffer = 0;
    via_gl_use use;
    VIA_TRY(begin_frame(presenter, points, &buffer, &use));
    via_gl_pipeline_raster_draw(&presenter->gl, &presenter->pipeline, buffer, count, style);
    return end_frame(presenter, use);
}

static via_status present(via_presenter *base, bool vsync)
{
    gl_presenter *presenter = (gl_presenter *)base;
    GLsizei width = presenter->width;
    GLsizei height = presenter->height;
    presenter->gl.BlitNamedFramebuffer(presenter->framebuffer, 0, 0, 0, width, height, 0, height,
                                       width, 0, GL_COLOR_BUFFER_BIT, GL_NEAREST);

    if (presenter->swap_interval != vsync)
        via_window_set_swap_interval(vsync);
    presenter->swap_interval = vsync;
    via_window_swap(presenter->window);
    return VIA_OK;
}

static via_status wait_for_all(via_presenter *base)
{
    const via_gl_table *gl = &((gl_presenter *)base)->gl;
    GLsync fence = gl->FenceSync(GL_SYNC_GPU_COMMANDS_COMPLETE, 0);
    via_status status = await((gl_presenter *)base, &fence);
    gl->DeleteSync(fence);
    VIA_TRY(status);
    return via_gl_check(gl, "drawing a frame");
}

/* Some drivers copy a texture at once, with no time limit, so this only sends the frame on its way.
 */
static via_status start_read(via_presenter *base)
{
    ((gl_presenter *)base)->gl.Flush();
    return VIA_OK;
}

static via_status finish_read(via_presenter *base, void *pixels)
{
    const gl_presenter *presenter = (gl_presenter *)base;
    VIA_TRY(wait_for_all(base));
    presenter->gl.GetTextureImage(presenter->picture, 0, GL_RGBA, GL_UNSIGNED_BYTE,
                                  4 * presenter->width * presenter->height, pixels);
    return via_gl_check(&presenter->gl, "reading the picture");
}

static void destroy(via_presenter *base)
{
    gl_presenter *presenter = (gl_presenter *)base;
    const via_gl_table *gl = &presenter->gl;
    if (presenter->framebuffer) {
        for (size_t i = 0; i < VIA_FRAMES_IN_FLIGHT; i++)
            gl->DeleteSync(presenter->frames[i]);
        via_gl_pipeline_raster_destroy(gl, &presenter->pipeline);
        gl->DeleteFramebuffers(1, &presenter->framebuffer);
        gl->DeleteTextures(1, &presenter->picture);
    }
    free(presenter);
}

static const via_presenter_ops opengl_ops = {
    .destroy = destroy,
    .resize = resize,
    .take_pixels = take_pixels,
    .draw_points = draw_points,
    .present = present,
    .wait = wait_for_all,
    .start_read = start_read,
    .finish_read = finish_read,
};

via_status via_gl_presenter_create(const via_bridge_desc *bridge, via_raster raster,
                                   const via_window *window, via_presenter **created)
{
    gl_presenter *presenter = malloc(sizeof *presenter);
    if (!presenter)
        return VIA_NO_MEMORY("a view");
    *presenter = (gl_presenter){
        .base.ops = &opengl_ops, .raster = raster, .window = window, .swap_interval = -1};
    *created = &presenter->base;

    via_gl_desc loader;
    VIA_TRY(via_gl_system_loader(&loader));
    VIA_TRY(via_gl_table_load(&presenter->gl, loader.get_proc_address));
    VIA_TRY(via_bridge_create(bridge, &presenter->base.bridge));

    presenter->gl.CreateFramebuffers(1, &presenter->framebuffer);
    return raster == VIA_RASTER_PIPELINE
               ? via_gl_pipeline_raster_create(&presenter->gl, &presenter->pipeline)
               : VIA_OK;
}
