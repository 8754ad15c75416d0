#include "view/compute_raster.h"

#include "dispatch.h"
#include "raster.h"
#include "support/common.h"

via_status via_compute_raster_resize(via_bridge *bridge, via_compute_raster *raster, uint32_t width,
                                     uint32_t height)
{
    VIA_TRY(via_ring_destroy(bridge, raster->frames));
    VIA_TRY(via_resource_destroy(bridge, raster->scratch));
    *raster = (via_compute_raster){0};

    size_t texels = via_plan_glow((int32_t)width, (int32_t)height).texels;
    via_buffer_desc scratch = VIA_DESC(via_buffer_desc, .size = texels * sizeof(via_vector),
                                       .label = "the rasteriser's scratch");
    VIA_TRY(via_buffer_create(bridge, &scratch, &raster->scratch));

    via_buffer_desc slot = VIA_DESC(via_buffer_desc, .size = sizeof(uint32_t) * width * height,
                                    .label = "the viewer's frames");
    return via_ring_create(bridge, &VIA_DESC(via_ring_desc, .buffer = &slot), &raster->frames);
}

static via_status deliver(via_presenter *presenter, via_ring frames, bool drawn)
{
    via_ring_slot slot;
    VIA_TRY(via_ring_take(presenter->bridge, frames, &slot));
    via_status status = drawn ? presenter->ops->copy_pixels(presenter, slot.resource) : VIA_OK;
    return via_first_failure(status, via_ring_release(presenter->bridge, frames));
}

static via_status draw_into_ring(via_presenter *presenter, via_ring frames, via_raster_job *job,
                                 via_stream stream)
{
    via_mapping slot;
    VIA_TRY(via_ring_map(presenter->bridge, frames, stream, &slot, NULL));
    job->pixels = slot.pointer;

    via_status status = VIA_DISPATCH(via_raster, presenter->bridge, job, stream);
    VIA_TRY(via_ring_unmap(presenter->bridge, frames, stream));
    return via_first_failure(status, deliver(presenter, frames, status == VIA_OK));
}

via_status via_compute_raster_draw(via_presenter *presenter, const via_compute_raster *raster,
                                   const via_points_desc *points, const via_point_style *style,
                                   via_stream stream)
{
    via_resource resources[] = {points->buffer, raster->scratch};
    via_access accesses[] = {{points->buffer, VIA_READ}, {raster->scratch, VIA_DISCARD}};
    via_mapping mapped[VIA_COUNT(accesses)];
    VIA_TRY(via_map(presenter->bridge, accesses, VIA_COUNT(accesses), stream, mapped));

    via_raster_job job = {*style, mapped[0].pointer, points->count, mapped[1].pointer, NULL};
    via_status status = draw_into_ring(presenter, raster->frames, &job, stream);
    return via_first_failure(status,
                             via_unmap(presenter->bridge, resources, VIA_COUNT(resources), stream));
}
