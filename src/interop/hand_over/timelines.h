/* Turns the ledger's marks into events and semaphore operations, and watches their progress. */
#ifndef VIA_INTEROP_HAND_OVER_TIMELINES_H
#define VIA_INTEROP_HAND_OVER_TIMELINES_H

#include "interop/bridge.h"

via_status via_timelines_create(via_bridge *bridge);
void via_timelines_destroy(via_bridge *bridge);

/* Holds `stream` back until the first `count` timelines reach their values. 0 is no wait. */
via_status via_timelines_order(via_bridge *bridge, const uint64_t *values, uint32_t count,
                               via_stream stream);

/* Ends a mark on `stream`, and tells graphics too if `signal` is set. */
via_status via_timelines_end(via_bridge *bridge, via_mark mark, bool signal, via_stream stream);

/* Asks the driver about the mark unless the ledger knows it to be reached. */
via_status via_timelines_query(via_bridge *bridge, via_mark mark, bool *reached);

/* Host waits, which let go of the lock meanwhile. */
via_status via_timelines_await(via_bridge *bridge, via_mark mark);
via_status via_timelines_await_all(via_bridge *bridge);

#endif
