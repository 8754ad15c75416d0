/* The bridge's state, and the enter and leave calls that surround every public call. */
#ifndef VIA_INTEROP_BRIDGE_BRIDGE_H
#define VIA_INTEROP_BRIDGE_BRIDGE_H

#include "base/common.h"
#include "base/log.h"
#include "interop/bridge/handles.h"
#include "interop/bridge/owned.h"
#include "interop/memory/pool.h"
#include "interop/resources/deferral.h"
#include "interop/rules/ledger.h"
#include "interop/sides/compute_side.h"
#include "interop/sides/graphics_side.h"
#include "os/mutex.h"

#define VIA_TIMELINE_EVENTS 32

/* The events that were recorded at a timeline's latest sync points, oldest first. */
typedef struct via_event_queue {
    via_event *events[VIA_TIMELINE_EVENTS];
    uint64_t values[VIA_TIMELINE_EVENTS];
    uint32_t first;
    uint32_t count;
} via_event_queue;

/* Resources that graphics holds between a begin and its commit or cancel. */
typedef struct via_use {
    uint64_t id; /* 0 unless it is open */
    via_plan plan;
    via_batch batch;
} via_use;

struct via_bridge {
    via_bridge_info info;
    via_logger logger;
    char fallback[VIA_MESSAGE_SIZE];
    via_compute_side *compute;
    via_graphics_side *graphics;
    via_stream internal_stream;
    via_pool pool; /* has its own lock */

    via_mutex lock;  /* guards all that follows */
    bool destroying; /* via_bridge_destroy is running, and restores the thread's context itself */
    bool lost;
    bool loss_handled; /* what waited for the lost side has been released */
    char lost_reason[VIA_MESSAGE_SIZE];
    via_counters counters;
    via_ledger ledger;
    via_handles handles;
    via_deferred deferred;
    via_owned *streams;
    via_hash_table memories;
    via_event *join;                       /* joins the stream that mapped to the one that unmaps */
    via_event_queue events[VIA_TIMELINES]; /* graphics' only with binary semaphores */
    uint64_t uses_begun;
    via_use uses[VIA_GRAPHICS_TIMELINES];
    via_batch batch; /* scratch; its contents do not survive a host wait */
};

static inline bool via_bridge_has(const via_bridge *bridge, via_bridge_capability capability)
{
    return bridge->info.capabilities & capability;
}

/* Takes the lock and enters the compute side's context. On failure it holds neither. */
via_status via_bridge_enter(via_bridge *bridge);

/* Undoes via_bridge_enter, logs a failure and returns `status`. */
via_status via_bridge_leave(via_bridge *bridge, via_status status);

/* Release the lock before something slow, and retake it after. The compute side's context stays
 * entered. Other threads may change anything that the lock guards meanwhile. */
void via_bridge_unlock(via_bridge *bridge);
void via_bridge_lock(via_bridge *bridge);

/* Marks the bridge as lost, with this thread's latest error message as the reason. */
void via_bridge_lose(via_bridge *bridge);

typedef via_status (*via_poll_condition)(via_bridge *bridge, void *argument, bool *met);

/* Polls the condition under the lock, and pauses without it. Returns VIA_ERROR_TIMEOUT with no
 * message, because only the caller can name what it waited for. */
via_status via_bridge_poll(via_bridge *bridge, via_poll_condition condition, void *argument);

#endif
