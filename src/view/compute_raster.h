/* The compute rasteriser's ring and scratch memory, and its half of a frame. */
#ifndef VIA_VIEW_COMPUTE_RASTER_H
#define VIA_VIEW_COMPUTE_RASTER_H

#include "view/presenter.h"

typedef struct via_compute_raster {
    via_ring frames;
    via_resource scratch; /* a resource, so that the ledger orders frames on different streams */
} via_compute_raster;

via_status via_compute_raster_resize(via_bridge *bridge, via_compute_raster *raster, uint32_t width,
                                     uint32_t height);

/* Draws into the ring's next slot, and has the presenter copy that. */
via_status via_compute_raster_draw(via_presenter *presenter, const via_compute_raster *raster,
                                   const via_points_desc *points, const via_point_style *style,
                                   via_stream stream);

#endif
