/* Turns the ledger's sync points into events and semaphore operations, and watches their progress.
 */
#ifndef VIA_INTEROP_BRIDGE_TIMELINES_H
#define VIA_INTEROP_BRIDGE_TIMELINES_H

#include "interop/bridge/bridge.h"

via_status via_timelines_create(via_bridge *bridge);
void via_timelines_destroy(via_bridge *bridge);

/* Holds `stream` back until the first `count` timelines reach their values. 0 is no wait. */
via_status via_timelines_order(via_bridge *bridge, const uint64_t *values, uint32_t count,
                               via_stream stream);

/* Records the sync point at the end of the work so far on `stream`. With `signal`, it also signals
 * its semaphore, for graphics. */
via_status via_timelines_end(via_bridge *bridge, via_sync_point sync_point, bool signal,
                             via_stream stream);

/* Asks the driver about the sync point unless the ledger knows it to be reached. */
via_status via_timelines_query(via_bridge *bridge, via_sync_point sync_point, bool *reached);

/* Host waits, which release the lock meanwhile. */
via_status via_timelines_await(via_bridge *bridge, via_sync_point sync_point);
via_status via_timelines_await_all(via_bridge *bridge);

#endif
