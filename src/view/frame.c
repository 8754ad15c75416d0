/* One frame: its scene is drawn into a framebuffer and resolved to a picture, the layers are
 * painted over that, and every sink takes the result. */
#include "base/common.h"
#include "base/descriptor.h"
#include "kernels/common/dispatch.h"
#include "view/layers/panel_layer.h"
#include "view/scene/drawn_item.h"
#include "view/scene/pass.h"
#include "view/scene/scene_pass.h"
#include "view/scene/smooth_points.h"
#include "view/view.h"

static via_status read_frame(const via_view *view, const via_frame_desc *desc, via_frame *frame)
{
    frame->backdrop = via_scene_background(&view->scene);
    frame->background = view->draw_list.reaches_behind ? 0 : frame->backdrop;
    frame->occlusion = view->scene.style.flags & VIA_STYLE_OCCLUSION;
    return via_frame_read(view->bridge, view->raster, &view->camera, desc, frame);
}

static bool has_points(const via_frame *frame)
{
    return frame->points.buffer.id != 0;
}

static via_status record_pass(const via_pass *pass, const via_frame *frame, via_canvas canvas)
{
    VIA_TRY(via_pass_clear(pass, frame->light));
    if (has_points(frame))
        VIA_TRY(via_pass_draw_points(pass, frame->points.buffer, frame->points.count));
    return via_pass_resolve(pass, frame->light_map, canvas.pixels);
}

/* What a pass of items is drawn over. */
typedef struct underlay {
    via_canvas canvas;
    const via_frame *frame;
    const via_pass *points; /* that has been resolved into the canvas; may be NULL */
} underlay;

static via_status record_items(const via_scene_pass *pass, void *user)
{
    const underlay *under = user;
    via_scene_clear_job start = {0};
    if (under->points)
        start = via_scene_pass_start_from(pass, under->points);
    VIA_TRY(via_scene_pass_draw(pass, &start));

    via_scene_resolve_job job = {
        .target = pass->target,
        .table = pass->table,
        .pixels = under->canvas.pixels,
        .background = under->frame->background,
        .occlusion = under->frame->occlusion,
        .glows = under->points && !start.point_keys,
    };
    return VIA_DISPATCH(via_scene_resolve, pass->bridge, &job, pass->stream);
}

static via_status paint_items(via_view *view, const via_frame *frame, underlay under)
{
    via_scene *scene = &view->scene;
    via_scene_pass pass = {view->bridge, frame->stream, scene, .viewpoint = scene->latest};
    VIA_TRY(via_target_for(&pass.viewpoint,
                           via_scene_has_visible_items(scene) ? scene->style.antialias : 1,
                           &pass.target));
    return via_scene_pass_run(&pass, record_items, &under);
}

/* A pass of points knows one background, so a pass of items puts any other behind them. */
static via_status paint_points(via_view *view, const via_frame *frame, via_canvas canvas)
{
    if (view->framebuffer.id == 0)
        VIA_TRY(
            via_pass_create_storage(view->bridge, frame->width, frame->height, &view->framebuffer));

    via_pass pass = {view->bridge, frame->stream, frame->style, .storage = view->framebuffer};
    VIA_TRY(via_pass_begin(&pass));
    via_status status = record_pass(&pass, frame, canvas);
    if (status == VIA_OK &&
        (via_scene_has_visible_items(&view->scene) || frame->background != VIA_BACKGROUND))
        status = paint_items(view, frame, (underlay){canvas, frame, &pass});
    return VIA_FIRST_FAILURE(status, via_pass_end(&pass));
}

static via_status paint_smooth_points(via_view *view, via_frame frame, via_canvas canvas)
{
    frame.occlusion |= frame.style.blend == VIA_BLEND_RELIEF;
    VIA_TRY(via_scene_add_points(view->bridge, &view->scene, &frame.points, &frame.style));
    via_status status = paint_items(view, &frame, (underlay){canvas, &frame, NULL});
    return VIA_FIRST_FAILURE(status, via_scene_remove_points(&view->scene));
}

static via_status paint_scene(via_view *view, const via_frame *frame, via_canvas canvas)
{
    if (view->group)
        return via_planes_paint(&view->planes, canvas);
    if (frame->points.count != 0 && via_scene_smooths(&view->scene, &frame->style))
        return paint_smooth_points(view, *frame, canvas);
    if (has_points(frame) || frame->light.id != 0)
        return paint_points(view, frame, canvas);
    if (via_scene_has_visible_items(&view->scene))
        return paint_items(view, frame, (underlay){canvas, frame, NULL});
    return via_draw_list_covers(&view->draw_list, canvas)
               ? VIA_OK
               : via_draw_list_clear_canvas(view->bridge, canvas, frame->background, frame->stream);
}

/* With `overlay`, the pipeline has drawn the scene, so only the layers are painted, on a
 * transparent background. */
static via_status paint(via_view *view, const via_frame *frame, bool overlay, via_canvas canvas)
{
    via_figure last = {.x[1] = (float)canvas.width,
                       .y[1] = (float)canvas.height,
                       .colour = frame->backdrop,
                       .kind = VIA_FIGURE_BACKGROUND};
    if (!overlay && last.colour != frame->background)
        VIA_TRY(via_draw_list_add_figure(&view->draw_list, last));

    VIA_TRY(overlay ? via_draw_list_clear_canvas(view->bridge, canvas, 0, frame->stream)
                    : paint_scene(view, frame, canvas));
    return via_draw_list_paint(view->bridge, &view->draw_list, canvas, frame->stream);
}

static via_status draw_with_kernels(via_view *view, const via_frame *frame, bool overlay)
{
    via_canvas canvas = {NULL, (int32_t)frame->width, (int32_t)frame->height};
    VIA_TRY(via_picture_ring_map(view->bridge, &view->pictures, frame->stream, &canvas));
    via_status painted = paint(view, frame, overlay, canvas);
    VIA_TRY(via_picture_ring_unmap(view->bridge, &view->pictures, frame->stream, painted));

    /* The previous frame's slot has been released, so the read-back must forget it. */
    view->readback.frame.pixels = (via_resource){0};
    return view->presenter->ops->take_pixels(view->presenter, view->pictures.latest, overlay);
}

static via_status draw_with_pipeline(via_view *view, const via_frame *frame)
{
    VIA_TRY(view->presenter->ops->draw_points(view->presenter, frame->points.buffer,
                                              (uint32_t)frame->points.count, &frame->style));
    return via_draw_list_is_empty(&view->draw_list) ? VIA_OK : draw_with_kernels(view, frame, true);
}

static via_status deliver(via_view *view, const via_frame *frame, via_resource pixels)
{
    via_finished_frame finished = {frame->width, frame->height, pixels};
    for (via_sink *sink = view->sinks; sink; sink = sink->next)
        VIA_TRY(sink->take(sink, &finished));
    return VIA_OK;
}

static via_frame begin_frame(via_view *view)
{
    via_frame frame = {.width = view->info.next_width, .height = view->info.next_height};
    view->window_sink.vsync = view->info.vsync;
    view->window_sink.visible =
        !view->info.headless && via_window_measure(&view->window, &frame.width, &frame.height);
    via_view_apply_unpolled_input(view);
    return frame;
}

static via_status adopt_size(via_view *view, const via_frame *frame)
{
    VIA_TRY(via_view_resize(view, frame->width, frame->height));
    VIA_TRY(via_panel_layer_add(view, frame->width, frame->height));
    view->scene.latest =
        (via_viewpoint){view->camera, view->scene.framing, frame->width, frame->height};
    return VIA_OK;
}

static via_status draw(via_view *view, void *desc)
{
    via_frame frame = begin_frame(view);
    VIA_TRY(read_frame(view, desc, &frame));
    VIA_TRY(adopt_size(view, &frame));

    bool pipeline = has_points(&frame) && view->raster == VIA_RASTER_PIPELINE;
    VIA_TRY(pipeline ? draw_with_pipeline(view, &frame) : draw_with_kernels(view, &frame, false));
    view->info.frames++;
    return deliver(view, &frame, pipeline ? (via_resource){0} : view->pictures.latest);
}

/* Every rank draws as rank 0 sees it. */
static via_status share_viewpoint(via_view *view, via_frame *frame)
{
    via_scene *scene = &view->scene;
    struct {
        via_viewpoint viewpoint;
        via_style_desc style;
    } shared = {{view->camera, scene->framing, frame->width, frame->height}, scene->style};
    if (!view->polled)
        VIA_TRY(via_view_share_input(view, true));
    VIA_TRY(via_group_broadcast(view->group, 0, &shared, sizeof shared));

    view->camera = shared.viewpoint.camera;
    scene->framing = shared.viewpoint.framing;
    scene->style = shared.style;
    frame->width = shared.viewpoint.width;
    frame->height = shared.viewpoint.height;
    return VIA_OK;
}

static via_status draw_own_part(via_view *view, void *desc)
{
    via_planes *planes = &view->planes;
    via_frame frame = begin_frame(view);
    VIA_TRY(share_viewpoint(view, &frame));
    VIA_TRY(read_frame(view, desc, &frame));
    VIA_TRY(via_planes_agree(planes, &frame, &view->scene, &view->camera));
    VIA_TRY(adopt_size(view, &planes->frame));

    VIA_TRY(via_stream_follow(view->bridge, frame.stream, view->compositing));
    via_status status = via_planes_draw(planes, &view->scene);
    planes->frame.stream = view->compositing;
    return VIA_FIRST_FAILURE(status,
                             via_stream_follow(view->bridge, view->compositing, frame.stream));
}

static via_status show_composite(via_view *view, void *unused)
{
    (void)unused;
    via_draw_list_swap_layers(&view->draw_list, &view->deferred_layers);
    via_status status = draw_with_kernels(view, &view->planes.frame, false);
    via_draw_list_swap_layers(&view->draw_list, &view->deferred_layers);
    VIA_TRY(status);
    return deliver(view, &view->planes.frame, view->pictures.latest);
}

static via_status complete_frame(void *user)
{
    via_view *view = user;
    VIA_TRY(via_planes_composite(&view->planes));
    return via_group_is_root(view->group) ? via_view_run(view, show_composite, NULL) : VIA_OK;
}

/* The compositing is left until the program has queued its next step, which then runs beside it.
 * But the first frame should not wait, nor can one whose layers read the program's arrays, or
 * glyphs that are about to be dropped. */
static via_status draw_in_group(via_view *view, via_frame_desc *desc, via_status status)
{
    via_group *group = view->group;
    via_group_enter(group);
    if (status == VIA_OK)
        status = via_view_finish(view);
    if (status == VIA_OK)
        status = via_view_run(view, draw_own_part, desc);
    bool at_once = view->info.frames == 0 || view->draw_list.array_count != 0 ||
                   via_font_is_half_full(view->draw_list.font);
    VIA_TRY(status == VIA_OK ? via_group_any(group, &at_once) : via_group_leave(group, status));

    via_draw_list_swap_layers(&view->draw_list, &view->deferred_layers);
    group->deferred = complete_frame;
    group->deferred_user = view;
    view->polled_since_frame = false;
    view->info.frames++;
    if (!at_once)
        return VIA_OK;
    VIA_TRY(via_group_finish(group));
    return via_group_leave(group, via_stream_follow(view->bridge, desc->stream, view->compositing));
}

via_status via_view_draw(via_view *view, const via_frame_desc *desc)
{
    VIA_REQUIRE(view);
    via_frame_desc frame;
    via_status status = VIA_READ_DESC(via_frame_desc, &frame, desc);
    if (view->group)
        status = draw_in_group(view, &frame, status);
    else if (status == VIA_OK)
        status = via_view_run(view, draw, &frame);
    via_draw_list_empty(&view->draw_list);

    if (status == VIA_OK && via_font_is_half_full(view->draw_list.font)) {
        VIA_TRY(via_view_wait(view));
        via_font_empty(view->draw_list.font);
    }
    return status;
}
