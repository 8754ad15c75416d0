#include "view/present/picture_ring.h"

#include "base/common.h"

via_status via_picture_ring_map(via_bridge *bridge, via_picture_ring *pictures, via_stream stream,
                                via_canvas *canvas)
{
    size_t size = sizeof(uint32_t) * (size_t)canvas->width * (size_t)canvas->height;
    via_buffer_desc slot = VIA_DESC(via_buffer_desc, .size = size, .label = "the viewer's frames");
    if (pictures->ring.id == 0)
        VIA_TRY(
            via_ring_create(bridge, &VIA_DESC(via_ring_desc, .buffer = &slot), &pictures->ring));

    via_mapping mapped;
    VIA_TRY(via_ring_map(bridge, pictures->ring, stream, &mapped, NULL));
    canvas->pixels = mapped.pointer;
    return VIA_OK;
}

via_status via_picture_ring_unmap(via_bridge *bridge, via_picture_ring *pictures, via_stream stream,
                                  via_status painted)
{
    if (painted != VIA_OK)
        return VIA_FIRST_FAILURE(painted, via_ring_cancel(bridge, pictures->ring, stream));

    VIA_TRY(via_ring_unmap(bridge, pictures->ring, stream));
    if (pictures->latest.id != 0)
        VIA_TRY(via_ring_release(bridge, pictures->ring));
    pictures->latest = (via_resource){0};

    via_ring_slot slot;
    VIA_TRY(via_ring_take(bridge, pictures->ring, &slot));
    pictures->latest = slot.resource;
    return VIA_OK;
}

via_status via_picture_ring_release(via_bridge *bridge, via_picture_ring *pictures)
{
    VIA_TRY(via_ring_destroy(bridge, pictures->ring));
    *pictures = (via_picture_ring){0};
    return VIA_OK;
}
