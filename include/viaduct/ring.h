/* A ring carries snapshots from one producer to one consumer. Either may be on either side.
 *
 *   producer: via_ring_map, kernels, via_ring_unmap; or
 *             via_ring_acquire, any graphics uses or maps of the slot's resources, via_ring_publish
 *   consumer: via_ring_take, any graphics uses or maps of the slot's resources, via_ring_release */
#ifndef VIADUCT_RING_H
#define VIADUCT_RING_H

#include <viaduct/image.h>

VIA_BEGIN_C

/* A checked handle. Zero is never valid. */
typedef struct via_ring {
    uint64_t id;
} via_ring;

#define VIA_MAX_RING_SLOTS 16
#define VIA_MAX_RING_MEMBERS 16

typedef enum via_ring_mode {
    /* Every frame is taken once. A frame can be taken as soon as it is published. */
    VIA_RING_IN_ORDER = 0,
    /* The newest finished frame is taken, perhaps again. The producer never waits for the consumer.
     */
    VIA_RING_LATEST = 1,
} via_ring_mode;

typedef enum via_ring_flag {
    /* For two threads: wait, up to the time limit, instead of reporting a full or empty ring. */
    VIA_RING_BLOCKING = 1 << 0,
} via_ring_flag;

/* One of the resources that every slot has: a buffer or an image. */
typedef struct via_ring_member {
    const via_buffer_desc *buffer;
    const via_image_desc *image;
} via_ring_member;

typedef struct via_ring_desc {
    size_t struct_size;
    const via_buffer_desc *buffer; /* each slot; this, `image` or `members` is required */
    via_ring_mode mode;
    uint32_t slot_count; /* default 3 in order; default 4, and at least 3, for the latest */
    uint32_t flags;      /* via_ring_flag bits */
    const via_image_desc *image;
    const via_ring_member *members; /* for slots of several resources, which pass as one */
    uint32_t member_count;
    uint32_t reserved;
} via_ring_desc;

typedef struct via_ring_slot {
    via_resource resource; /* the first member's */
    uint64_t frame;        /* counts the producer's frames from 1 */
    uint32_t index;
    uint32_t member_count;
    const via_resource *members; /* valid until the ring is destroyed */
} via_ring_slot;

/* Errors: VIA_ERROR_LIMIT, and those of via_buffer_create or via_image_create. */
VIA_EXPORT via_status via_ring_create(via_bridge *bridge, const via_ring_desc *desc,
                                      via_ring *ring);

/* Destroys the slots as via_resource_destroy would. A zero handle is accepted.
 * Errors: VIA_ERROR_STILL_MAPPED, VIA_ERROR_IN_GRAPHICS. */
VIA_EXPORT via_status via_ring_destroy(via_bridge *bridge, via_ring ring);

/* The resource of slot `index`, for building command buffers or descriptors ahead of time. */
VIA_EXPORT via_status via_ring_get_resource(via_bridge *bridge, via_ring ring, uint32_t index,
                                            via_resource *resource);

/* The same for any of its members. */
VIA_EXPORT via_status via_ring_get_member(via_bridge *bridge, via_ring ring, uint32_t index,
                                          uint32_t member, via_resource *resource);

/* Maps a slot for the next frame, with the intent VIA_DISCARD. `slot` may be NULL. A slot of
 * several members needs via_ring_acquire instead. Errors: VIA_ERROR_ALREADY_MAPPED,
 * VIA_ERROR_ALREADY_TAKEN, VIA_ERROR_RING_FULL (in order only), VIA_ERROR_TIMEOUT. */
VIA_EXPORT via_status via_ring_map(via_bridge *bridge, via_ring ring, via_stream stream,
                                   via_mapping *mapping, via_ring_slot *slot);

/* Unmaps that slot and publishes its frame. Errors: VIA_ERROR_NOT_MAPPED. */
VIA_EXPORT via_status via_ring_unmap(via_bridge *bridge, via_ring ring, via_stream stream);

/* Unmaps that slot and publishes nothing, as after a launch that failed. On a latest-wins ring, a
 * frame that the slot held and nobody took is gone. Errors: VIA_ERROR_NOT_MAPPED. */
VIA_EXPORT via_status via_ring_cancel(via_bridge *bridge, via_ring ring, via_stream stream);

/* Gives the producer a slot for the next frame, whose resources it may then map or use in graphics
 * like any others. They hold an old frame. Errors: those of via_ring_map. */
VIA_EXPORT via_status via_ring_acquire(via_bridge *bridge, via_ring ring, via_ring_slot *slot);

/* Publishes the acquired slot's frame. Its maps and uses must have ended, but may still be running.
 * Errors: VIA_ERROR_NOT_TAKEN, VIA_ERROR_IN_GRAPHICS, VIA_ERROR_STILL_MAPPED. */
VIA_EXPORT via_status via_ring_publish(via_bridge *bridge, via_ring ring);

/* Gives the acquired slot back and publishes nothing, as via_ring_cancel does. Errors: the same. */
VIA_EXPORT via_status via_ring_abandon(via_bridge *bridge, via_ring ring);

/* Takes a frame, with all its members. An empty ring is routine, so it is not logged.
 * Errors: VIA_ERROR_RING_EMPTY, VIA_ERROR_ALREADY_TAKEN, VIA_ERROR_TIMEOUT. */
VIA_EXPORT via_status via_ring_take(via_bridge *bridge, via_ring ring, via_ring_slot *slot);

/* Gives the taken slot back. Its committed uses may still be running.
 * Errors: VIA_ERROR_NOT_TAKEN, VIA_ERROR_IN_GRAPHICS, VIA_ERROR_STILL_MAPPED. */
VIA_EXPORT via_status via_ring_release(via_bridge *bridge, via_ring ring);

VIA_END_C

#endif
