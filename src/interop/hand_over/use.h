/* Hand-overs to and from graphics, as far as they are the same in every API. */
#ifndef VIA_INTEROP_HAND_OVER_USE_H
#define VIA_INTEROP_HAND_OVER_USE_H

#include "interop/hand_over/batch.h"

/* Opens a use of the scratch batch. The caller makes the queue wait for the plan's `waits`, and
 * signal its `end`. */
via_status via_use_begin(via_bridge *bridge, uint64_t queue, via_use **use);

via_status via_use_find(via_bridge *bridge, uint64_t id, via_use **use);
void via_use_commit(via_bridge *bridge, via_use *use);
void via_use_cancel(via_bridge *bridge, via_use *use);

#endif
