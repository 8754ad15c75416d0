/* What the bridge needs of a graphics API and its transport. The ledger has decided everything
 * before one of these runs, and they run under the bridge's lock. */
#ifndef VIA_INTEROP_GRAPHICS_SIDE_H
#define VIA_INTEROP_GRAPHICS_SIDE_H

#include "interop/ledger.h"

typedef struct via_graphics_side via_graphics_side;
typedef struct via_record via_record;

typedef struct via_graphics_ops {
    void (*destroy)(via_graphics_side *side);

    /* Fills the record's storage and mapping. After a failure, resource_destroy still runs. */
    via_status (*resource_create)(via_graphics_side *side, via_record *record);
    void (*resource_destroy)(via_graphics_side *side, via_record *record);

    /* How far a graphics timeline has come. */
    via_status (*reached)(via_graphics_side *side, uint32_t timeline, uint64_t *value);
    /* Holds the stream's later work back until graphics reaches the mark. */
    via_status (*stream_wait)(via_graphics_side *side, via_stream stream, via_mark mark);
    /* Lets graphics know when the stream reaches the mark. */
    via_status (*stream_signal)(via_graphics_side *side, via_stream stream, via_mark mark);

    /* Releases whatever waits for a mark that may never come, and lets the queues run dry. */
    via_status (*abandon)(via_graphics_side *side, const via_ledger *ledger);
} via_graphics_ops;

struct via_graphics_side {
    const via_graphics_ops *ops;
    char name[256];
};

#endif
