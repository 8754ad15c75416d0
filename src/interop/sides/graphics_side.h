/* What the bridge needs of a graphics API and its transport. The ledger has decided everything
 * before one of these runs, and they run under the bridge's lock. */
#ifndef VIA_INTEROP_SIDES_GRAPHICS_SIDE_H
#define VIA_INTEROP_SIDES_GRAPHICS_SIDE_H

#include "interop/rules/ledger.h"
#include "interop/sides/origin.h"

#include <viaduct/machine.h>

typedef struct via_graphics_side via_graphics_side;
typedef struct via_resource_state via_resource_state;

typedef enum via_binary_step {
    VIA_BINARY_BEGIN,  /* signals graphics */
    VIA_BINARY_COMMIT, /* waits for graphics */
    VIA_BINARY_CANCEL, /* consumes its own signal */
} via_binary_step;

typedef struct via_graphics_ops {
    void (*destroy)(via_graphics_side *side);

    /* Refuses a thread on which resources cannot be made or freed, unless it can make the side's
     * context current there. restore_thread undoes that as a public call ends, and so does destroy.
     * Both may be absent. */
    via_status (*check_thread)(via_graphics_side *side);
    void (*restore_thread)(via_graphics_side *side);

    via_status (*image_check)(via_graphics_side *side, const via_resource_info *info);

    /* Fills the record's storage, and its mirror or its levels. `origin` may be NULL.
     * After a failure, resource_destroy still runs. */
    via_status (*resource_create)(via_graphics_side *side, via_resource_state *resource,
                                  const via_origin *origin);
    void (*resource_destroy)(via_graphics_side *side, via_resource_state *resource);

    /* The handle has ended, though the work may not have. May be absent. */
    void (*resource_retire)(via_resource_state *resource);
    /* Of a resource with VIA_USAGE_SHARED, on a side that `exports`. */
    via_status (*export_memory)(via_graphics_side *side, const via_resource_state *resource,
                                via_foreign_memory *memory);

    /* Present where the driver maps and unmaps, and so orders the sides itself. */
    via_status (*map)(via_graphics_side *side, const via_batch *batch, via_stream stream);
    via_status (*unmap)(via_graphics_side *side, const via_batch *batch, via_stream stream);

    /* The next three are absent where the ledger's graphics sync points are reached as they are
     * made. How far a graphics timeline has come. */
    via_status (*reached)(via_graphics_side *side, uint32_t timeline, uint64_t *value);
    /* Holds the stream's later work back until graphics reaches the sync point. */
    via_status (*stream_wait)(via_graphics_side *side, via_stream stream,
                              via_sync_point sync_point);
    /* Lets graphics know when the stream reaches the sync point. */
    via_status (*stream_signal)(via_graphics_side *side, via_stream stream,
                                via_sync_point sync_point);

    /* With binary semaphores, the internal stream does this instead, to the pair of an open use. */
    via_status (*pair)(via_graphics_side *side, via_stream internal_stream, uint32_t use,
                       via_binary_step step);

    /* Waits for work that no timeline tracks. May be absent. */
    via_status (*finish)(via_graphics_side *side);

    /* Makes the signals that a dead compute side owes, and waits for nothing. May be absent. */
    void (*release)(via_graphics_side *side, const via_ledger *ledger);

    /* Releases whatever waits for a sync point that may never come, and lets the queues run dry. */
    via_status (*abandon)(via_graphics_side *side, const via_ledger *ledger);
} via_graphics_ops;

struct via_graphics_side {
    const via_graphics_ops *ops;
    char name[256];
    bool exports;
    uint8_t uuids[2 * VIA_UUID_SIZE]; /* of the device and the driver that export */
};

static inline via_status via_graphics_check_thread(via_graphics_side *side)
{
    return side->ops->check_thread ? side->ops->check_thread(side) : VIA_OK;
}

static inline void via_graphics_restore_thread(via_graphics_side *side)
{
    if (side->ops->restore_thread)
        side->ops->restore_thread(side);
}

#endif
