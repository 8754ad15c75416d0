#include "interop/bridge/bridge.h"

#include "base/descriptor.h"
#include "base/text.h"
#include "os/clock.h"

/* A wait sleeps for at most this long at a time, and then asks whether the compute side is alive.
 */
#define SUSPICIOUS_NS (100 * VIA_NS_PER_MS)

void via_bridge_lock(via_bridge *bridge)
{
    via_mutex_lock(&bridge->lock);
}

void via_bridge_unlock(via_bridge *bridge)
{
    if (bridge->sleepers != 0)
        via_condition_broadcast(&bridge->changed);
    via_mutex_unlock(&bridge->lock);
}

void via_bridge_lose(via_bridge *bridge)
{
    if (!bridge->lost)
        VIA_FORMAT(bridge->lost_reason, "%s", via_error_message());
    bridge->lost = true;
}

static via_status check_alive(const via_bridge *bridge)
{
    if (!bridge->lost)
        return VIA_OK;
    return VIA_FAIL(VIA_ERROR_DEVICE_LOST, "the bridge is lost; destroy it and create another (%s)",
                    bridge->lost_reason);
}

via_status via_bridge_check_compute(via_bridge *bridge)
{
    return bridge->compute->ops->stream_query(bridge->compute, bridge->internal_stream,
                                              &(bool){false});
}

/* For a thread that has left the compute side, or could not enter it. */
static bool compute_is_lost(via_bridge *bridge)
{
    via_status status = bridge->compute->ops->enter(bridge->compute);
    if (status == VIA_OK) {
        status = via_bridge_check_compute(bridge);
        bridge->compute->ops->leave(bridge->compute);
    }
    return status == VIA_ERROR_DEVICE_LOST;
}

/* A lost compute device makes no more signals, and the caller's queues would wait for them for
 * ever. So the host makes them. */
static void handle_device_loss(via_bridge *bridge)
{
    via_message_push(&(via_saved_message){0});
    via_bridge_lose(bridge);
    bridge->loss_handled = true;

    via_semaphore_set *semaphores = bridge->graphics->semaphores;
    if (semaphores && compute_is_lost(bridge))
        semaphores->ops->release(semaphores, &bridge->ledger);
    via_message_pop();
}

static via_status finish_call(via_bridge *bridge, via_status status)
{
    if (status == VIA_ERROR_DEVICE_LOST && !bridge->loss_handled)
        handle_device_loss(bridge);
    if (!bridge->destroying)
        via_graphics_restore_thread(bridge->graphics);
    via_bridge_unlock(bridge);

    if (status != VIA_OK && status != VIA_ERROR_RING_EMPTY)
        via_log(&bridge->logger, VIA_LOG_ERROR, via_error_message());
    return status;
}

via_status via_bridge_enter(via_bridge *bridge)
{
    VIA_REQUIRE(bridge);
    via_bridge_lock(bridge);

    via_status status = check_alive(bridge);
    if (status == VIA_OK)
        status = bridge->compute->ops->enter(bridge->compute);
    return status == VIA_OK ? VIA_OK : finish_call(bridge, status);
}

via_status via_bridge_leave(via_bridge *bridge, via_status status)
{
    bridge->compute->ops->leave(bridge->compute);
    return finish_call(bridge, status);
}

/* Waking from a sleep takes tens of microseconds, so a wait spins at first. */
static void pause_once(via_bridge *bridge, const via_deadline *deadline, via_sleeper sleeper,
                       void *argument, bool polls)
{
    uint64_t now_ns = via_clock_ns();
    uint64_t pause_ns = via_deadline_next_pause(deadline);
    uint64_t until_ns = VIA_MIN(now_ns + SUSPICIOUS_NS, deadline->start_ns + deadline->limit_ns);
    if (pause_ns != 0 && !sleeper) {
        bridge->sleepers++;
        via_condition_wait_until(&bridge->changed, &bridge->lock,
                                 polls ? now_ns + pause_ns : until_ns);
        bridge->sleepers--;
    } else if (pause_ns == 0 || !sleeper(bridge, argument, until_ns)) {
        via_mutex_unlock(&bridge->lock);
        (void)via_deadline_pause(deadline);
        via_mutex_lock(&bridge->lock);
    }
}

via_status via_bridge_await(via_bridge *bridge, via_poll_condition condition, via_sleeper sleeper,
                            void *argument)
{
    bool met = false;
    uint64_t queries = bridge->queries;
    VIA_TRY(condition(bridge, argument, &met));
    if (met)
        return VIA_OK;

    via_deadline deadline = via_deadline_after(bridge->info.timeout_ms);
    via_status status = VIA_OK;
    while (status == VIA_OK && !met) {
        pause_once(bridge, &deadline, sleeper, argument, bridge->queries != queries);
        uint64_t waited_ns = via_clock_ns() - deadline.start_ns;

        queries = bridge->queries;
        status = condition(bridge, argument, &met);
        if (status == VIA_OK && !met && waited_ns > SUSPICIOUS_NS)
            status = via_bridge_check_compute(bridge);
        if (status == VIA_OK && !met && waited_ns >= deadline.limit_ns)
            status = VIA_ERROR_TIMEOUT;
    }

    bridge->counters.host_waits++;
    bridge->counters.host_wait_ns += via_clock_ns() - deadline.start_ns;
    return status;
}

via_status via_bridge_poll(via_bridge *bridge, via_poll_condition condition, void *argument)
{
    return via_bridge_await(bridge, condition, NULL, argument);
}

const via_bridge_info *via_bridge_get_info(const via_bridge *bridge)
{
    return bridge ? &bridge->info : NULL;
}

via_status via_bridge_get_counters(via_bridge *bridge, via_counters *counters)
{
    VIA_REQUIRE(bridge);
    VIA_REQUIRE(counters);

    via_bridge_lock(bridge);
    via_counters now = bridge->counters;
    now.imports = bridge->compute->imports + (bridge->peer ? bridge->peer->imports : 0);
    via_bridge_unlock(bridge);
    return via_descriptor_write(counters, &now, sizeof now, "via_counters");
}
