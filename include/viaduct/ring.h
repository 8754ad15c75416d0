/* A ring carries snapshots from one producer on the compute side to one consumer in graphics.
 *
 *   producer: via_ring_map, kernels, via_ring_unmap
 *   consumer: via_ring_take, any number of graphics uses or maps of slot.resource,
 *             via_ring_release */
#ifndef VIADUCT_RING_H
#define VIADUCT_RING_H

#include <viaduct/image.h>

VIA_BEGIN_C

/* A checked handle. Zero is never valid. */
typedef struct via_ring {
    uint64_t id;
} via_ring;

#define VIA_MAX_RING_SLOTS 16

typedef enum via_ring_mode {
    /* Every frame is taken once. A frame can be taken as soon as it is unmapped. */
    VIA_RING_IN_ORDER = 0,
    /* The newest finished frame is taken, perhaps again. The producer never waits for graphics. */
    VIA_RING_LATEST = 1,
} via_ring_mode;

typedef enum via_ring_flag {
    /* For two threads: wait, up to the time limit, instead of reporting a full or empty ring. */
    VIA_RING_BLOCKING = 1 << 0,
} via_ring_flag;

typedef struct via_ring_desc {
    size_t struct_size;
    const via_buffer_desc *buffer; /* each slot; this or `image` is required */
    via_ring_mode mode;
    uint32_t slot_count; /* default 3 in order; default 4, and at least 3, for the latest */
    uint32_t flags;      /* via_ring_flag bits */
    const via_image_desc *image;
} via_ring_desc;

typedef struct via_ring_slot {
    via_resource resource;
    uint64_t frame; /* counts the producer's frames from 1 */
    uint32_t index;
    uint32_t reserved[3];
} via_ring_slot;

/* Errors: those of via_buffer_create or via_image_create. */
VIA_EXPORT via_status via_ring_create(via_bridge *bridge, const via_ring_desc *desc,
                                      via_ring *ring);

/* Destroys the slots as via_resource_destroy would. A zero handle is accepted.
 * Errors: VIA_ERROR_STILL_MAPPED, VIA_ERROR_IN_GRAPHICS. */
VIA_EXPORT via_status via_ring_destroy(via_bridge *bridge, via_ring ring);

/* The resource of slot `index`, for building command buffers or descriptors ahead of time. */
VIA_EXPORT via_status via_ring_get_resource(via_bridge *bridge, via_ring ring, uint32_t index,
                                            via_resource *resource);

/* Maps a slot for the next frame, with the intent VIA_DISCARD. `slot` may be NULL.
 * Errors: VIA_ERROR_ALREADY_MAPPED, VIA_ERROR_RING_FULL (in order only), VIA_ERROR_TIMEOUT. */
VIA_EXPORT via_status via_ring_map(via_bridge *bridge, via_ring ring, via_stream stream,
                                   via_mapping *mapping, via_ring_slot *slot);

/* Unmaps that slot and publishes its frame. Errors: VIA_ERROR_NOT_MAPPED. */
VIA_EXPORT via_status via_ring_unmap(via_bridge *bridge, via_ring ring, via_stream stream);

/* Unmaps that slot and publishes nothing, as after a launch that failed. On a latest-wins ring, a
 * frame that the slot held and nobody took is gone. Errors: VIA_ERROR_NOT_MAPPED. */
VIA_EXPORT via_status via_ring_cancel(via_bridge *bridge, via_ring ring, via_stream stream);

/* Takes a frame for graphics. An empty ring is routine, so it is not logged.
 * Errors: VIA_ERROR_RING_EMPTY, VIA_ERROR_ALREADY_TAKEN, VIA_ERROR_TIMEOUT. */
VIA_EXPORT via_status via_ring_take(via_bridge *bridge, via_ring ring, via_ring_slot *slot);

/* Gives the taken slot back. Its committed uses may still be running.
 * Errors: VIA_ERROR_NOT_TAKEN, VIA_ERROR_IN_GRAPHICS, VIA_ERROR_STILL_MAPPED. */
VIA_EXPORT via_status via_ring_release(via_bridge *bridge, via_ring ring);

VIA_END_C

#endif
