/* Filling the bridge's scratch batch from a caller's handles. */
#ifndef VIA_INTEROP_HAND_OVER_BATCH_H
#define VIA_INTEROP_HAND_OVER_BATCH_H

#include "interop/resources/resource.h"

/* Empties the batch, and refuses a count that it cannot hold. */
via_status via_batch_start(via_bridge *bridge, uint32_t count);
via_status via_batch_add(via_bridge *bridge, via_resource resource, via_intent intent);
via_status via_batch_fill(via_bridge *bridge, const via_access *accesses, uint32_t count);

/* CUDA may read memory that is not pinned as soon as a copy is queued, ahead of the stream's waits.
 * If the batch has such a copy to `side`, this waits on the host until the sync points are reached
 * and the stream is idle. It then fills the batch again and sets `waited`: the plan is out of date.
 */
via_status via_batch_await_copies(via_bridge *bridge, via_side side, const via_sync_list *waits,
                                  via_stream stream, bool *waited);

#endif
