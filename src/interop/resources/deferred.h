/* The resources that have been destroyed while their work may still be running. Those that wait for
 * one timeline form a heap, so collecting asks only about the earliest of each. The bridge's lock
 * is held. */
#ifndef VIA_INTEROP_RESOURCES_DEFERRED_H
#define VIA_INTEROP_RESOURCES_DEFERRED_H

#include "interop/bridge/resource_state.h"

void via_deferred_add(via_bridge *bridge, via_resource_state *resource);

/* NULL unless the handle was that of one of them. */
via_resource_state *via_deferred_find(via_bridge *bridge, via_resource handle);

/* Visits each of them, starting from NULL and ending with it. */
via_resource_state *via_deferred_next(via_bridge *bridge, const via_resource_state *resource);

/* Takes out those whose work has finished, or with `all` every one, and lists them through `next`.
 * The list may have members after a failure too. */
via_status via_deferred_take(via_bridge *bridge, bool all, via_deferral **taken);

via_resource_state *via_deferred_resource(via_deferral *deferral);

#endif
