/* A view's lifetime, its input, and reading its picture. */
#include "view/view.h"

#include "support/common.h"
#include "support/descriptor.h"
#include "view/camera.h"
#include "view/png_file.h"

#include <stdlib.h>

#define DEFAULT_WIDTH 1280
#define DEFAULT_HEIGHT 720
#define KNOWN_FLAGS (VIA_VIEW_HEADLESS | VIA_VIEW_NO_VSYNC)

static via_status read_desc(const via_view_desc *theirs, via_view_desc *desc)
{
    VIA_TRY(VIA_READ_DESC(via_view_desc, desc, theirs));
    if ((unsigned)desc->raster > VIA_RASTER_PIPELINE || (desc->flags & ~(uint32_t)KNOWN_FLAGS))
        return VIA_FAIL(VIA_ERROR_INVALID_ARGUMENT, "via_view_desc has an unknown raster or flag");
    if (desc->width > VIA_VIEW_MAX_SIZE || desc->height > VIA_VIEW_MAX_SIZE)
        return VIA_FAIL(VIA_ERROR_LIMIT, "a view is at most %d pixels each way, not %u by %u",
                        VIA_VIEW_MAX_SIZE, desc->width, desc->height);

    desc->width = desc->width ? desc->width : DEFAULT_WIDTH;
    desc->height = desc->height ? desc->height : DEFAULT_HEIGHT;
    desc->title = desc->title ? desc->title : "Viaduct";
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

static via_status make_current(const via_view *view)
{
    if (view->opengl && view->window.handle)
        via_window_make_current(&view->window);
    return view->egl.handle ? via_egl_make_current(&view->egl) : VIA_OK;
}

static via_status create_presenter(via_view *view, const via_view_desc *desc)
{
    via_bridge_desc bridge;
    VIA_TRY(VIA_READ_DESC(via_bridge_desc, &bridge, desc->bridge));
    bridge.struct_size = sizeof bridge;
    if (bridge.vulkan || bridge.opengl)
        return VIA_FAIL(
            VIA_ERROR_INVALID_ARGUMENT,
            "a view makes its own device or context, so its bridge cannot describe one");
    if (bridge.api == VIA_API_DEFAULT && bridge.transport == VIA_TRANSPORT_REGISTERED)
        bridge.api = VIA_API_OPENGL;
    view->opengl = bridge.api == VIA_API_OPENGL;

    const via_window *window = view->info.headless ? NULL : &view->window;
    if (window)
        VIA_TRY(via_window_open(desc, bridge.api, &view->camera, &view->window));
    else if (view->opengl)
        VIA_TRY(via_egl_create(bridge.device, &view->egl));
    VIA_TRY(make_current(view));

    via_status status = (view->opengl ? via_gl_presenter_create : via_vk_presenter_create)(
        &bridge, desc->raster, window, &view->presenter);
    view->bridge = view->presenter ? view->presenter->bridge : NULL;
    return status;
}

static via_status build_view(via_view *view, const via_view_desc *theirs)
{
    via_view_desc desc;
    VIA_TRY(read_desc(theirs, &desc));
    view->raster = desc.raster;
    view->camera = via_camera_default();
    view->info.headless = desc.flags & VIA_VIEW_HEADLESS;
    view->info.vsync = !view->info.headless && !(desc.flags & VIA_VIEW_NO_VSYNC);
    VIA_TRY(create_presenter(view, &desc));

    VIA_TRY(via_font_create(view->bridge, desc.font, &view->sheet.font));

    view->info.next_width = desc.width;
    view->info.next_height = desc.height;
    view->info.scale = 1;
    if (!view->info.headless) {
        via_window_show(&view->window);
        via_window_describe(&view->window, &view->info);
    }
    return via_view_resize(view, view->info.next_width, view->info.next_height);
}

via_status via_view_create(const via_view_desc *desc, via_view **created)
{
    VIA_REQUIRE(created);
    *created = NULL;
    via_view *view = calloc(1, sizeof *view);
    if (!view)
        return VIA_NO_MEMORY("a view");

    via_status status = build_view(view, desc);
    if (status == VIA_OK)
        *created = view;
    else if (via_view_destroy(view) != VIA_OK)
        free(view);
    return status;
}

via_status via_view_destroy(via_view *view)
{
    if (!view)
        return VIA_OK;

    if (view->bridge)
        VIA_TRY(make_current(view));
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
    return make_current(view);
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

via_status via_view_read(via_view *view, void *pixels, size_t size)
{
    VIA_TRY(via_view_enter(view));
    VIA_REQUIRE(pixels);
    if (!view->has_frame)
        return VIA_FAIL(VIA_ERROR_INVALID_ARGUMENT, "the view has no frame yet; draw one first");
    if (size < frame_size(view))
        return VIA_FAIL(VIA_ERROR_INVALID_ARGUMENT, "a frame of %u by %u needs %zu bytes, not %zu",
                        view->info.width, view->info.height, frame_size(view), size);
    return view->presenter->ops->read(view->presenter, pixels);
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
