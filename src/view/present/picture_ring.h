/* The ring of buffers in which kernels finish a view's pictures. */
#ifndef VIA_VIEW_PRESENT_PICTURE_RING_H
#define VIA_VIEW_PRESENT_PICTURE_RING_H

#include "kernels/overlay/canvas.h"

/* A zeroed one allocates when it is first mapped. Release it before the size changes. */
typedef struct via_picture_ring {
    via_ring ring;
    via_resource latest; /* the slot that stays taken until the next picture; may be zero */
} via_picture_ring;

/* Gives `canvas`, which has its size, the pixels of the next slot. */
via_status via_picture_ring_map(via_bridge *bridge, via_picture_ring *pictures, via_stream stream,
                                via_canvas *canvas);

/* Makes that slot the latest, unless `painted` is a failure, which it then returns. */
via_status via_picture_ring_unmap(via_bridge *bridge, via_picture_ring *pictures, via_stream stream,
                                  via_status painted);

via_status via_picture_ring_release(via_bridge *bridge, via_picture_ring *pictures);

#endif
