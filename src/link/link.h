/* A link's state. The bridge's lock guards it. */
#ifndef VIA_LINK_LINK_H
#define VIA_LINK_LINK_H

#include "interop/hand_over/ring.h"
#include "link/wire.h"
#include "os/thread.h"

#include <viaduct/link.h>

#include <stdatomic.h>

/* A resource or ring that both processes know. */
typedef struct via_share {
    struct via_share *next;
    uint32_t number;
    bool ours; /* this process sent it */
    bool is_ring;
    uint32_t slot_count;
    uint64_t handle;    /* 0 until via_link_receive has imported it */
    bool leaving;       /* a resource has been given, and its work is still running */
    bool dropped_there; /* the other process has destroyed it */

    /* Until it is imported. */
    via_wire_message offer;
    uint32_t offered;
    bool claimed; /* a thread is importing it, and has its handles */
    via_os_handle memory[VIA_MAX_RING_SLOTS];

    /* Slots that have been given to this process, and not yet entered in the ledger. */
    uint32_t arrived;
    uint64_t frames[VIA_MAX_RING_SLOTS];
} via_share;

typedef struct via_link_state {
    via_child_object base;
    via_bridge *bridge;
    via_os_handle ipc;
    via_os_handle wake_up;
    via_thread thread;
    bool started;
    atomic_bool stopping;
    bool starved; /* the next message waits in the socket, for a free file descriptor */
    uint32_t sent;
    via_share *shares; /* oldest first */
    via_status status;
    char reason[VIA_MESSAGE_SIZE];
} via_link_state;

void via_link_wake(const via_link_state *link);

/* Ends the link, with the calling thread's error message as the reason, unless it has already
 * failed. Returns the first failure. */
via_status via_link_fail(via_link_state *link, via_status status);

/* With `working`, a link that has failed gives its error again. */
via_status via_link_find(via_bridge *bridge, via_link handle, bool working, via_link_state **link);

via_status via_share_add(via_link_state *link, via_share **share);
void via_share_remove(via_link_state *link, via_share *share);

/* If the share is a ring, its later calls fail with `status`. */
void via_share_disconnect_ring(const via_link_state *link, const via_share *share,
                               via_status status);

#endif
