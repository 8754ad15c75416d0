/* A ring's state, which a link also reads and changes. Callers hold the lock. */
#ifndef VIA_INTEROP_HAND_OVER_RING_H
#define VIA_INTEROP_HAND_OVER_RING_H

#include "interop/bridge/child_object.h"
#include "interop/resources/resource.h"
#include "interop/rules/ring_ledger.h"

typedef struct via_ring_state {
    via_child_object base;
    via_ring_ledger ledger;
    via_resource handles[VIA_MAX_RING_SLOTS * VIA_MAX_RING_MEMBERS]; /* as the ledger's entries */
    bool blocking;
    char label[VIA_LABEL_SIZE];
    via_os_handle wake_up;  /* its link's, or none */
    via_status link_status; /* an error once the other process will send no more */
} via_ring_state;

via_status via_ring_find(via_bridge *bridge, via_ring handle, via_ring_state **ring);

/* Makes a ring of resources, which are listed slot by slot, or retires them if that fails. */
via_status via_ring_assemble(via_bridge *bridge, const via_ring_desc *desc,
                             via_resource_state **resources, via_ring *handle);

/* Brings the ledger up to date on which slots' work has finished. */
via_status via_ring_observe(via_bridge *bridge, const via_ring_state *ring);

#endif
