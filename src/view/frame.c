/* Drawing one frame. */
#include "base/common.h"
#include "base/descriptor.h"
#include "kernels/render/colour_map.h"
#include "view/scene/camera.h"
#include "view/view.h"
#include "view/window/display.h"

#include <inttypes.h>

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
    VIA_TRY(VIA_READ_DESC(via_points_desc, points, theirs));

    if ((unsigned)points->blend >= VIA_BLENDS || points->radius > VIA_MAX_POINT_RADIUS ||
        !(points->luminosity >= 0 && points->sphere_radius >= 0) ||
        !isfinite(points->luminosity + points->sphere_radius))
        return VIA_FAIL(VIA_ERROR_INVALID_ARGUMENT,
                        "via_points_desc needs a known blend, a radius of at most %d, and a "
                        "luminosity and a sphere radius that are finite and not negative",
                        VIA_MAX_POINT_RADIUS);
    return check_buffer(view, points);
}

static via_status read_light(const via_view *view, const via_frame_desc *desc,
                             via_compute_frame *frame)
{
    via_light_desc light;
    const via_resource_info *buffer = NULL;
    VIA_TRY(VIA_READ_DESC(via_light_desc, &light, desc->light));
    VIA_TRY(via_resource_get_info(view->bridge, light.buffer, &buffer));
    if (desc->points)
        return VIA_FAIL(VIA_ERROR_INVALID_ARGUMENT, "a frame has points or light, and not both");
    if (VIA_MIN(light.width, light.height) == 0 ||
        VIA_MAX(light.width, light.height) > VIA_VIEW_MAX_SIZE ||
        buffer->shape != VIA_SHAPE_BUFFER ||
        buffer->size < sizeof(via_vector) * light.width * light.height)
        return VIA_FAIL(VIA_ERROR_OUT_OF_RANGE, "'%s' cannot hold the light of %u by %u pixels",
                        buffer->label, light.width, light.height);

    frame->light = light.buffer;
    frame->width = light.width;
    frame->height = light.height;
    return VIA_OK;
}

static via_status fill_picture(via_view *view, via_compute_frame frame)
{
    via_presenter *presenter = view->presenter;
    if (frame.points && view->raster == VIA_RASTER_PIPELINE) {
        view->compute_raster.holds_picture = false;
        VIA_TRY(presenter->ops->draw_points(presenter, frame.points->buffer,
                                            (uint32_t)frame.points->count, frame.style));
        if (via_draw_list_is_empty(frame.draw_list))
            return VIA_OK;
        frame.points = NULL;
        frame.overlay = true;
    }
    return via_compute_raster_draw(presenter, &view->compute_raster, &frame);
}

/* A window that has gone closes the view, and is no error. */
static via_status present(via_view *view)
{
    via_window *window = &view->window;
    bool vsync = view->info.vsync && via_window_pace(window);
    via_display_begin_call(window->timeout_ms);
    via_status status = view->presenter->ops->present(view->presenter, vsync);
    via_display_end_call();

    window->gone |= status == VIA_ERROR_NO_DISPLAY;
    return status == VIA_OK || via_window_exists(window) ? status : VIA_OK;
}

static via_status draw(via_view *view, void *request)
{
    const via_frame_desc desc = *(via_frame_desc *)request;
    via_compute_frame frame = {.width = view->info.next_width,
                               .height = view->info.next_height,
                               .draw_list = &view->draw_list,
                               .stream = desc.stream};
    bool visible =
        !view->info.headless && via_window_measure(&view->window, &frame.width, &frame.height);

    via_view_apply_unpolled_input(view);
    if (desc.light)
        VIA_TRY(read_light(view, &desc, &frame));

    via_points_desc points;
    via_point_style style;
    if (desc.points) {
        VIA_TRY(read_points(view, desc.points, &points));
        VIA_TRY(via_camera_style(&view->camera, &points, frame.width, frame.height, &style));
        frame.points = &points;
        frame.style = &style;
    }
    VIA_TRY(via_view_resize(view, frame.width, frame.height));
    VIA_TRY(fill_picture(view, frame));

    view->has_frame = true;
    view->info.frames++;
    return visible ? present(view) : VIA_OK;
}

via_status via_view_draw(via_view *view, const via_frame_desc *desc)
{
    VIA_REQUIRE(view);
    via_frame_desc frame;
    via_status status = VIA_READ_DESC(via_frame_desc, &frame, desc);
    if (status == VIA_OK)
        status = via_view_run(view, draw, &frame);
    via_draw_list_empty(&view->draw_list);

    if (status == VIA_OK && via_font_is_crowded(view->draw_list.font)) {
        VIA_TRY(via_view_wait(view));
        via_font_empty(view->draw_list.font);
    }
    return status;
}

via_status via_view_get_projection(const via_view *view, via_projection *projection)
{
    VIA_REQUIRE(view);
    VIA_REQUIRE(projection);
    return via_camera_project(&view->camera, view->info.next_width, view->info.next_height,
                              projection);
}

uint32_t via_colour_map_sample(via_colour_map map, float place)
{
    via_ramp ramp = via_ramp_of((unsigned)map < VIA_COLOUR_MAPS ? map : VIA_COLOUR_MAP_GREY);
    return via_ramp_colour(&ramp, place);
}
