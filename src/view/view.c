/* A view's size, its input, reading its picture, and its end. */
#include "view/view.h"

#include "view/png_file.h"

#include <stdlib.h>

via_status via_view_check_size(uint32_t width, uint32_t height)
{
    if (VIA_MIN(width, height) == 0 || VIA_MAX(width, height) > VIA_VIEW_MAX_SIZE)
        return VIA_FAIL(VIA_ERROR_LIMIT, "a view is from 1 to %d pixels each way, not %u by %u",
                        VIA_VIEW_MAX_SIZE, width, height);
    return VIA_OK;
}

via_status via_view_resize(via_view *view, uint32_t width, uint32_t height)
{
    if (view->sized && width == view->info.width && height == view->info.height)
        return VIA_OK;

    view->sized = view->has_frame = false;
    view->info.width = width;
    view->info.height = height;
    VIA_TRY(view->presenter->ops->resize(view->presenter, width, height));
    VIA_TRY(via_compute_raster_release(view->bridge, &view->compute_raster));
    view->sized = true;
    return VIA_OK;
}

/* The latest that a view made current on this thread. One is zero. */
static _Thread_local via_egl_context current_headless;
static _Thread_local const via_window *current_window;

/* GLX ends the process if it is made current while EGL is, and EGL refuses the reverse. */
void via_view_make_way(const via_view *view)
{
    if (view->info.headless && current_window) {
        via_window_make_current(NULL);
        current_window = NULL;
    } else if (!view->info.headless) {
        via_egl_release(&current_headless);
        current_headless = (via_egl_context){0};
    }
}

via_status via_view_make_current(const via_view *view)
{
    if (!view->opengl)
        return VIA_OK;
    via_view_make_way(view);
    if (view->info.headless) {
        current_headless = view->egl;
        return via_egl_make_current(&view->egl);
    }
    current_window = &view->window;
    via_window_make_current(current_window);
    return VIA_OK;
}

via_status via_view_set_size(via_view *view, uint32_t width, uint32_t height)
{
    VIA_REQUIRE(view);
    VIA_TRY(via_view_check_size(width, height));
    view->info.next_width = width;
    view->info.next_height = height;
    if (!view->info.headless)
        via_window_set_size(&view->window, width, height);
    return VIA_OK;
}

void via_view_show(via_view *view)
{
    if (view->info.headless)
        return;
    via_window_show(&view->window);
    via_window_describe(&view->window, &view->info);
}

via_status via_view_destroy(via_view *view)
{
    if (!view)
        return VIA_OK;

    if (view->bridge)
        VIA_TRY(via_view_make_current(view));
    if (view->presenter) {
        via_status status = view->bridge ? view->presenter->ops->wait(view->presenter) : VIA_OK;
        if (status == VIA_ERROR_TIMEOUT)
            return status;
        view->presenter->ops->destroy(view->presenter);
        view->presenter = NULL;
    }

    VIA_TRY(via_bridge_destroy(view->bridge));
    via_sheet_destroy(&view->sheet);
    via_egl_destroy(&view->egl);
    via_window_close(&view->window);
    if (current_window == &view->window)
        current_window = NULL;
    free(view);
    return VIA_OK;
}

via_bridge *via_view_get_bridge(via_view *view)
{
    return view ? view->bridge : NULL;
}

via_camera *via_view_get_camera(via_view *view)
{
    return view ? &view->camera : NULL;
}

const via_view_info *via_view_get_info(const via_view *view)
{
    return view ? &view->info : NULL;
}

bool via_view_poll(via_view *view)
{
    if (!view || view->info.headless)
        return view != NULL;

    bool open = via_window_poll(&view->window);
    via_window_describe(&view->window, &view->info);
    return open;
}

uint32_t via_view_next_key(via_view *view)
{
    return view ? via_window_next_key(&view->window) : VIA_KEY_NONE;
}

void via_view_set_title(via_view *view, const char *title)
{
    if (view && title && !view->info.headless)
        via_window_set_title(&view->window, title);
}

void via_view_set_full_screen(via_view *view, bool full_screen)
{
    if (view && !view->info.headless)
        via_window_set_full_screen(&view->window, full_screen);
}

void via_view_set_vsync(via_view *view, bool vsync)
{
    if (view && !view->info.headless)
        view->info.vsync = vsync;
}

via_status via_view_enter(const via_view *view)
{
    VIA_REQUIRE(view);
    if (!view->presenter)
        return VIA_FAIL(VIA_ERROR_INVALID_ARGUMENT,
                        "the view is half destroyed; call via_view_destroy again");
    return via_view_make_current(view);
}

via_status via_view_wait(via_view *view)
{
    VIA_TRY(via_view_enter(view));
    return view->presenter->ops->wait(view->presenter);
}

static size_t frame_size(const via_view *view)
{
    return sizeof(uint32_t) * view->info.width * view->info.height;
}

static via_status check_frame(const via_view *view, const void *pixels, size_t size)
{
    VIA_TRY(via_view_enter(view));
    VIA_REQUIRE(pixels);
    if (!view->has_frame)
        return VIA_FAIL(VIA_ERROR_INVALID_ARGUMENT, "the view has no frame yet; draw one first");
    if (size < frame_size(view))
        return VIA_FAIL(VIA_ERROR_INVALID_ARGUMENT, "a frame of %u by %u needs %zu bytes, not %zu",
                        view->info.width, view->info.height, frame_size(view), size);
    return VIA_OK;
}

via_status via_view_read(via_view *view, void *pixels, size_t size)
{
    VIA_TRY(check_frame(view, pixels, size));
    return view->presenter->ops->read(view->presenter, pixels);
}

via_status via_view_copy_to(via_view *view, void *memory, size_t size, via_stream stream)
{
    VIA_TRY(check_frame(view, memory, size));
    return via_compute_raster_copy(view->bridge, &view->compute_raster, memory, stream);
}

via_status via_view_save_png(via_view *view, const char *path)
{
    VIA_TRY(via_view_enter(view));
    VIA_REQUIRE(path);
    void *pixels = malloc(frame_size(view));
    if (!pixels)
        return VIA_NO_MEMORY("a picture");

    via_status status = via_view_read(view, pixels, frame_size(view));
    if (status == VIA_OK)
        status = via_png_write(path, pixels, view->info.width, view->info.height);
    free(pixels);
    return status;
}
