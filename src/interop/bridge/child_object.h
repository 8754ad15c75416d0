/* Child objects: what a bridge holds by handle besides resources. They are rings, semaphores,
 * modules, links and scanners. */
#ifndef VIA_INTEROP_BRIDGE_CHILD_OBJECT_H
#define VIA_INTEROP_BRIDGE_CHILD_OBJECT_H

#include "interop/bridge/bridge.h"

/* The first member of each kind's struct. */
typedef struct via_child_object {
    /* Frees it. Its work has ended. */
    void (*destroy)(via_bridge *bridge, struct via_child_object *child);
    /* Ends its thread, if it has one, before the bridge is freed. The lock is not held. */
    void (*stop)(struct via_child_object *child);
    via_readers busy; /* where the streams' work on this object ends */
} via_child_object;

/* Gives it a handle, or destroys it if that fails. */
via_status via_child_add(via_bridge *bridge, via_kind kind, via_child_object *child, uint64_t *id);

/* Checks the stream, and holds it back until the object's earlier work has finished. */
via_status via_child_follow(via_bridge *bridge, const via_child_object *child, via_stream stream);

/* Notes that the work queued on the stream so far uses the object. */
via_status via_child_touch(via_bridge *bridge, via_child_object *child, via_stream stream);

/* Waits for that work, then ends the handle and destroys it. A zero handle is accepted. */
via_status via_child_destroy(via_bridge *bridge, via_kind kind, uint64_t id);

void via_children_stop(via_bridge *bridge);
void via_children_destroy(via_bridge *bridge);

#endif
