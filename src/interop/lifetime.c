#include "interop/lifetime.h"

#include "interop/bridge/child_object.h"
#include "interop/bridge/compute.h"
#include "interop/bridge/memory.h"
#include "interop/bridge/timelines.h"
#include "interop/bridge/watchdog.h"
#include "interop/memory/host.h"
#include "interop/resources/resource.h"

#define MEMORY_OVER_POOL_LIMIT 16
#define MOST_POOL_LIMIT ((uint64_t)1 << 30) /* of the default */
#define STRANDED_AFTER_MS 500

via_status via_bridge_allocate(via_bridge **allocated)
{
    via_bridge *bridge = VIA_ALLOCATE(1, sizeof *bridge);
    if (!bridge)
        return VIA_NO_MEMORY("a bridge");

    via_handles_init(&bridge->handles);
    via_pool_init(&bridge->pool);
    bridge->info.fallback = bridge->fallback;
    *allocated = bridge;
    return VIA_OK;
}

via_status via_bridge_start(via_bridge *bridge)
{
    via_pool_set_limit(&bridge->pool,
                       VIA_MIN(bridge->compute->memory / MEMORY_OVER_POOL_LIMIT, MOST_POOL_LIMIT));
    bridge->ledger.driver_maps = bridge->graphics->ops->map != NULL;
    bridge->ledger.peer = bridge->peer != NULL;
    if (bridge->peer) /* a link would not know which of the two copies is current */
        bridge->graphics->exports = false;
    VIA_TRY(bridge->compute->ops->stream_create(bridge->compute, &bridge->internal_stream));
    VIA_TRY(via_timelines_create(bridge));
    bool may_fault = !via_bridge_has(bridge, VIA_CAPABILITY_HOST_KERNELS);
    return may_fault && bridge->graphics->semaphores ? via_watchdog_start(bridge) : VIA_OK;
}

static void free_contents(via_bridge *bridge)
{
    via_children_destroy(bridge);
    via_resources_destroy(bridge);
    via_streams_destroy(bridge);
    via_memories_destroy(bridge);
    (void)via_pool_trim(&bridge->pool, 0);
    via_timelines_destroy(bridge);

    if (bridge->internal_stream)
        bridge->compute->ops->stream_destroy(bridge->compute, bridge->internal_stream);
    if (bridge->graphics)
        bridge->graphics->ops->destroy(bridge->graphics);
    if (bridge->peer)
        bridge->peer->ops->destroy(bridge->peer);
}

void via_bridge_free(via_bridge *bridge)
{
    via_compute_side *compute = bridge->compute;
    if (compute) {
        via_watchdog_stop(bridge);
        via_children_stop(bridge);
        bool entered = compute->ops->enter(compute) == VIA_OK;
        free_contents(bridge);
        if (entered)
            compute->ops->leave(compute);
        compute->ops->destroy(compute);
    }

    for (uint32_t i = 0; i < VIA_TIMELINES_OF_A_KIND; i++)
        via_free(bridge->uses[i]);
    via_handles_destroy(&bridge->handles);
    via_free(bridge);
}

static via_status wait_and_collect(via_bridge *bridge)
{
    VIA_TRY(via_timelines_await_all(bridge));
    if (bridge->graphics->ops->finish)
        VIA_TRY(bridge->graphics->ops->finish(bridge->graphics));
    via_timelines_trim(bridge);
    return via_resources_collect(bridge);
}

via_status via_bridge_wait(via_bridge *bridge)
{
    VIA_TRY(via_bridge_enter(bridge));
    return via_bridge_leave(bridge, wait_and_collect(bridge));
}

static via_status finish_work(via_bridge *bridge)
{
    VIA_TRY(via_resources_check_idle(bridge));
    VIA_TRY(via_timelines_await_all(bridge));
    return via_streams_await_owned(bridge);
}

/* Nothing can signal what the driver's unmap makes OpenGL wait for. A binary semaphore needs a
 * second device, which may fail. */
static bool may_leave_queues_waiting(via_bridge *bridge)
{
    return (via_ledger_is_binary(&bridge->ledger) || bridge->ledger.driver_maps) &&
           via_bridge_check_compute(bridge) == VIA_ERROR_DEVICE_LOST;
}

/* Freeing what a stuck queue uses would block in the driver without a limit. */
static void leave_behind(via_bridge *bridge)
{
    via_watchdog_stop(bridge);
    via_children_stop(bridge);
    via_log(&bridge->logger, VIA_LOG_WARNING,
            "a queue still waits for the kernel that faulted, so the bridge's memory and graphics "
            "objects stay allocated; end the process with _exit, since exit waits for that queue");
}

/* The queue's timeline whose binary signal a stream was next told to wait for, or NULL. */
static const via_timeline *next_consumed(const via_ledger *ledger, uint64_t after)
{
    const via_timeline *next = NULL;
    for (uint32_t index = VIA_TIMELINE_QUEUE; index < ledger->count; index += VIA_TIMELINE_KINDS) {
        const via_timeline *timeline = &ledger->timelines[index];
        if (timeline->consumed_at > after && (!next || timeline->consumed_at < next->consumed_at))
            next = timeline;
    }
    return next;
}

/* A binary semaphore must not be signalled twice, so only a wait that times out is given a signal.
 * The oldest goes first, because later ones may only be queued behind it. */
static void supply_missing_signals(via_bridge *bridge)
{
    via_graphics_side *graphics = bridge->graphics;
    for (const via_timeline *timeline = next_consumed(&bridge->ledger, 0); timeline;
         timeline = next_consumed(&bridge->ledger, timeline->consumed_at)) {
        if (via_timelines_await(bridge, timeline->consumed_by) == VIA_ERROR_TIMEOUT)
            graphics->ops->supply_signal(graphics, timeline->consumed_by.timeline);
    }
}

/* Releases a lost bridge's waits, and waits for what still runs. Only a timeout is an error: any
 * other failure means a dead device, which runs nothing. */
static via_status abandon_work(via_bridge *bridge)
{
    via_compute_side *compute = bridge->compute;
    bool entered = compute->ops->enter(compute) == VIA_OK;
    bool may_strand = entered && may_leave_queues_waiting(bridge);
    if (may_strand)
        bridge->info.timeout_ms = VIA_MIN(bridge->info.timeout_ms, STRANDED_AFTER_MS);
    if (entered && bridge->graphics->ops->supply_signal)
        supply_missing_signals(bridge);

    via_status status = bridge->graphics->ops->abandon(bridge->graphics, &bridge->ledger);
    bridge->stranded = may_strand && status == VIA_ERROR_TIMEOUT;
    if (status != VIA_ERROR_TIMEOUT && entered)
        status = via_timelines_await_all(bridge);
    if (status != VIA_ERROR_TIMEOUT && entered)
        status = via_streams_await_owned(bridge);

    if (entered)
        compute->ops->leave(compute);
    return status == VIA_ERROR_TIMEOUT && !bridge->stranded ? status : VIA_OK;
}

/* Ends the bridge's work, or abandons it if the bridge is lost. It logs a failure. */
static via_status stop_work(via_bridge *bridge)
{
    via_bridge_lock(bridge);
    bool lost = bridge->lost;
    via_bridge_unlock(bridge);

    via_status status = lost ? VIA_ERROR_DEVICE_LOST : via_bridge_enter(bridge);
    if (status == VIA_OK)
        status = via_bridge_leave(bridge, finish_work(bridge));
    if (status == VIA_OK || status == VIA_ERROR_STILL_MAPPED || status == VIA_ERROR_IN_GRAPHICS)
        return status;

    via_bridge_lock(bridge);
    via_bridge_lose(bridge);
    status = abandon_work(bridge);
    via_bridge_unlock(bridge);

    if (status != VIA_OK)
        via_log(&bridge->logger, VIA_LOG_ERROR, via_error_message());
    return status;
}

via_status via_bridge_destroy(via_bridge *bridge)
{
    if (!bridge)
        return VIA_OK;

    via_bridge_lock(bridge);
    via_status status = via_graphics_check_thread(bridge->graphics);
    bridge->destroying = status == VIA_OK;
    via_bridge_unlock(bridge);

    if (status == VIA_OK)
        status = stop_work(bridge);
    else
        via_log(&bridge->logger, VIA_LOG_ERROR, via_error_message());
    if (status == VIA_OK && !bridge->stranded) {
        via_bridge_free(bridge);
        return VIA_OK;
    }
    if (status == VIA_OK)
        leave_behind(bridge);

    via_bridge_lock(bridge);
    bridge->destroying = false;
    via_graphics_restore_thread(bridge->graphics);
    via_bridge_unlock(bridge);
    return status;
}
