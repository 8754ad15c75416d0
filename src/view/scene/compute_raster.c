#include "view/scene/compute_raster.h"

#include "base/common.h"
#include "kernels/common/dispatch.h"
#include "kernels/render/raster.h"

via_status via_compute_raster_release(via_bridge *bridge, via_compute_raster *raster)
{
    VIA_TRY(via_ring_destroy(bridge, raster->frames));
    *raster = (via_compute_raster){.scratch = raster->scratch};
    VIA_TRY(via_resource_destroy(bridge, raster->scratch));
    raster->scratch = (via_resource){0};
    return VIA_OK;
}

static bool has_scene(const via_compute_frame *frame)
{
    return frame->points || frame->light.id != 0;
}

static via_status provide(via_bridge *bridge, via_compute_raster *raster,
                          const via_compute_frame *frame)
{
    size_t texels = via_plan_glow((int32_t)frame->width, (int32_t)frame->height).texels;
    via_buffer_desc scratch = VIA_DESC(via_buffer_desc, .size = texels * sizeof(via_vector),
                                       .label = "the rasteriser's scratch");
    if (has_scene(frame) && raster->scratch.id == 0)
        VIA_TRY(via_buffer_create(bridge, &scratch, &raster->scratch));

    via_buffer_desc slot =
        VIA_DESC(via_buffer_desc, .size = sizeof(uint32_t) * frame->width * frame->height,
                 .label = "the viewer's frames");
    if (raster->frames.id == 0)
        VIA_TRY(
            via_ring_create(bridge, &VIA_DESC(via_ring_desc, .buffer = &slot), &raster->frames));
    return VIA_OK;
}

static via_status paint_scene(via_bridge *bridge, const via_compute_raster *raster,
                              const via_compute_frame *frame, via_canvas canvas)
{
    const via_points_desc *points = frame->points;
    via_resource resources[] = {points ? points->buffer : frame->light, raster->scratch};
    via_access accesses[] = {{resources[0], VIA_READ}, {resources[1], VIA_DISCARD}};
    via_mapping mapped[VIA_COUNT(accesses)];
    VIA_TRY(via_map(bridge, accesses, VIA_COUNT(accesses), frame->stream, mapped));

    via_point_style glow = {
        .width = canvas.width, .height = canvas.height, .blend = VIA_BLEND_GLOW};
    const via_point_style *style = points ? frame->style : &glow;
    via_framebuffer target = {.width = style->width, .height = style->height};
    if (style->blend == VIA_BLEND_GLOW)
        target.light = mapped[1].pointer;
    else
        target.depth = mapped[1].pointer;

    via_raster_clear_job clear = {target, points ? NULL : mapped[0].pointer};
    via_raster_draw_job draw = {*style, target, mapped[0].pointer, points ? points->count : 0};
    via_raster_resolve_job resolve = {*style, target, canvas.pixels};
    via_status status = VIA_DISPATCH(via_raster_clear, bridge, &clear, frame->stream);
    if (status == VIA_OK)
        status = VIA_DISPATCH(via_raster_draw, bridge, &draw, frame->stream);
    if (status == VIA_OK)
        status = VIA_DISPATCH(via_raster_resolve, bridge, &resolve, frame->stream);
    return via_first_failure(status,
                             via_unmap(bridge, resources, VIA_COUNT(resources), frame->stream));
}

static via_status paint(via_bridge *bridge, const via_compute_raster *raster,
                        const via_compute_frame *frame, void *pixels)
{
    via_canvas canvas = {pixels, (int32_t)frame->width, (int32_t)frame->height};
    if (has_scene(frame))
        VIA_TRY(paint_scene(bridge, raster, frame, canvas));
    else if (!via_draw_list_covers(frame->draw_list, canvas))
        VIA_TRY(via_draw_list_clear_canvas(bridge, canvas, frame->overlay ? 0 : VIA_BACKGROUND,
                                           frame->stream));
    return via_draw_list_paint(bridge, frame->draw_list, canvas, frame->stream);
}

via_status via_compute_raster_draw(via_presenter *presenter, via_compute_raster *raster,
                                   const via_compute_frame *frame)
{
    via_bridge *bridge = presenter->bridge;
    via_mapping mapped;
    VIA_TRY(provide(bridge, raster, frame));
    if (raster->latest.id != 0)
        VIA_TRY(via_ring_release(bridge, raster->frames));
    raster->latest = (via_resource){0};
    raster->holds_picture = false;

    VIA_TRY(via_ring_map(bridge, raster->frames, frame->stream, &mapped, NULL));
    via_status status = paint(bridge, raster, frame, mapped.pointer);
    VIA_TRY(via_ring_unmap(bridge, raster->frames, frame->stream));

    via_ring_slot slot;
    VIA_TRY(via_ring_take(bridge, raster->frames, &slot));
    raster->latest = slot.resource;
    VIA_TRY(status);
    raster->holds_picture = !frame->overlay;
    return presenter->ops->take_pixels(presenter, slot.resource, frame->overlay);
}

via_status via_compute_raster_copy(via_bridge *bridge, const via_compute_raster *raster,
                                   void *memory, via_stream stream)
{
    if (!raster->holds_picture)
        return VIA_FAIL(VIA_ERROR_UNSUPPORTED,
                        "kernels did not draw all of the latest frame; use via_view_read");

    via_mapping mapped;
    VIA_TRY(via_map(bridge, &(via_access){raster->latest, VIA_READ}, 1, stream, &mapped));
    via_array_desc bytes = VIA_DESC(via_array_desc, .memory = mapped.pointer, .type = VIA_SCALAR_U8,
                                    .shape = &(uint64_t){mapped.size}, .dimensions = 1);
    via_status status = via_array_pack(bridge, &bytes, VIA_SCALAR_U8, memory, mapped.size, stream);
    return via_first_failure(status, via_unmap(bridge, &raster->latest, 1, stream));
}
