/* The kernels' half of a frame: a ring of pictures, and the scratch memory for points. */
#ifndef VIA_VIEW_SCENE_COMPUTE_RASTER_H
#define VIA_VIEW_SCENE_COMPUTE_RASTER_H

#include "view/overlay/draw_list.h"
#include "view/present/presenter.h"

/* Each is made when a frame first needs it. */
typedef struct via_compute_raster {
    via_ring frames;
    via_resource scratch; /* a resource, so that the ledger orders frames on different streams */
    via_resource latest;  /* the slot that stays taken until the next frame; may be zero */
    bool holds_picture;   /* that slot is the whole of the latest frame */
} via_compute_raster;

typedef struct via_compute_frame {
    uint32_t width;
    uint32_t height;
    const via_points_desc *points; /* may be NULL */
    const via_point_style *style;
    via_resource light; /* instead of points; may be zero */
    via_draw_list *draw_list;
    bool overlay; /* the layers go over what the presenter has drawn */
    via_stream stream;
} via_compute_frame;

/* For a change of size. */
via_status via_compute_raster_release(via_bridge *bridge, via_compute_raster *raster);

/* Draws into the ring's next slot, and hands that to the presenter. */
via_status via_compute_raster_draw(via_presenter *presenter, via_compute_raster *raster,
                                   const via_compute_frame *frame);

via_status via_compute_raster_copy(via_bridge *bridge, const via_compute_raster *raster,
                                   void *memory, via_stream stream);

#endif
