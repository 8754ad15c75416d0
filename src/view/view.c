/* The viewer's public calls. */
#include "support/common.h"
#include "support/descriptor.h"
#include "support/egl_context.h"
#include "view/camera.h"
#include "view/compute_raster.h"
#include "view/png_file.h"

#include <inttypes.h>
#include <stdlib.h>

#define DEFAULT_WIDTH 1280
#define DEFAULT_HEIGHT 720
#define KNOWN_FLAGS (VIA_VIEW_HEADLESS | VIA_VIEW_NO_VSYNC)

struct via_view {
    via_view_info info;
    via_raster raster;
    via_camera camera;
    via_window window;
    bool opengl;
    via_egl_context egl; /* when it is headless */
    via_bridge *bridge;
    via_presenter *presenter;
    via_compute_raster compute_raster;
    bool sized;     /* the presenter and the rasteriser have the size in `info` */
    bool has_frame; /* of that size */
};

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

static via_status resize(via_view *view, uint32_t width, uint32_t height)
{
    if (view->sized && width == view->info.width && height == view->info.height)
        return VIA_OK;

    view->sized = view->has_frame = false;
    view->info.width = width;
    view->info.height = height;
    VIA_TRY(view->presenter->ops->resize(view->presenter, width, height));
    if (view->raster == VIA_RASTER_COMPUTE)
        VIA_TRY(via_compute_raster_resize(view->bridge, &view->compute_raster, width, height));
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

    if (!view->info.headless) {
        via_window_show(&view->window);
        (void)via_window_measure(&view->window, &desc.width, &desc.height);
    }
    return resize(view, desc.width, desc.height);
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
    return view && (view->info.headless || via_window_poll(&view->window));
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

void via_view_set_vsync(via_view *view, bool vsync)
{
    if (view && !view->info.headless)
        view->info.vsync = vsync;
}

static via_status check_usable(const via_view *view)
{
    VIA_REQUIRE(view);
    if (!view->presenter)
        return VIA_FAIL(VIA_ERROR_INVALID_ARGUMENT,
                        "the view is half destroyed; call via_view_destroy again");
    return make_current(view);
}

static via_status check_buffer(const via_view *view, const via_points_desc *points)
{
    const via_resource_info *buffer = NULL;
    VIA_TRY(via_resource_get_info(view->bridge, points->buffer, &buffer));
    if (points->count > buffer->size / sizeof(via_point))
        return VIA_FAIL(VIA_ERROR_INVALID_ARGUMENT, "'%s' holds %zu points, not %" PRIu64,
                        buffer->label, buffer->size / sizeof(via_point), points->count);
    if (view->raster == VIA_RASTER_COMPUTE)
        return VIA_OK;

    if (!(buffer->usage & VIA_USAGE_VERTEX))
        return VIA_FAIL(VIA_ERROR_INVALID_ARGUMENT,
                        "the pipeline cannot draw '%s'; create it with VIA_USAGE_VERTEX",
                        buffer->label);
    if (points->count > INT32_MAX)
        return VIA_FAIL(VIA_ERROR_LIMIT,
                        "the pipeline draws at most %d points; use the compute rasteriser",
                        INT32_MAX);
    return VIA_OK;
}

static via_status read_points(const via_view *view, const via_points_desc *theirs,
                              via_points_desc *points)
{
    if (!theirs)
        return VIA_FAIL(VIA_ERROR_INVALID_ARGUMENT, "via_frame_desc has nothing to draw");
    VIA_TRY(VIA_READ_DESC(via_points_desc, points, theirs));

    if ((unsigned)points->blend > VIA_BLEND_DEPTH || points->radius > VIA_MAX_POINT_RADIUS ||
        !(points->luminosity >= 0) || !isfinite(points->luminosity))
        return VIA_FAIL(VIA_ERROR_INVALID_ARGUMENT,
                        "via_points_desc needs a known blend, a radius of at most %d and a finite "
                        "luminosity that is not negative",
                        VIA_MAX_POINT_RADIUS);
    return check_buffer(view, points);
}

via_status via_view_draw(via_view *view, const via_frame_desc *desc)
{
    VIA_TRY(check_usable(view));
    via_frame_desc frame;
    via_points_desc points;
    VIA_TRY(VIA_READ_DESC(via_frame_desc, &frame, desc));
    VIA_TRY(read_points(view, frame.points, &points));

    uint32_t width = view->info.width;
    uint32_t height = view->info.height;
    bool visible = !view->info.headless && via_window_measure(&view->window, &width, &height);
    via_point_style style;
    VIA_TRY(via_camera_style(&view->camera, &points, width, height, &style));
    VIA_TRY(resize(view, width, height));

    via_presenter *presenter = view->presenter;
    if (view->raster == VIA_RASTER_COMPUTE)
        VIA_TRY(via_compute_raster_draw(presenter, &view->compute_raster, &points, &style,
                                        frame.stream));
    else
        VIA_TRY(
            presenter->ops->draw_points(presenter, points.buffer, (uint32_t)points.count, &style));

    view->has_frame = true;
    view->info.frames++;
    return visible ? presenter->ops->present(presenter, view->info.vsync) : VIA_OK;
}

via_status via_view_wait(via_view *view)
{
    VIA_TRY(check_usable(view));
    return view->presenter->ops->wait(view->presenter);
}

static size_t frame_size(const via_view *view)
{
    return sizeof(uint32_t) * view->info.width * view->info.height;
}

via_status via_view_read(via_view *view, void *pixels, size_t size)
{
    VIA_TRY(check_usable(view));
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
    VIA_TRY(check_usable(view));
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
