#include "interop/bridge/watchdog.h"

#include "interop/bridge/timelines.h"
#include "os/clock.h"

#define PERIOD_NS (100 * VIA_NS_PER_MS)

static via_status look_for_fault(via_bridge *bridge, bool *outstanding)
{
    for (uint32_t timeline = 0; timeline < bridge->ledger.count; timeline++) {
        bool reached = true;
        if (via_timeline_side(timeline) == VIA_SIDE_COMPUTE)
            VIA_TRY(via_timelines_query(bridge, via_ledger_latest(&bridge->ledger, timeline),
                                        &reached));
        *outstanding |= !reached;
    }
    return *outstanding ? via_bridge_check_compute(bridge) : VIA_OK;
}

static void look(via_bridge *bridge)
{
    bool outstanding = false;
    if (via_bridge_enter(bridge) != VIA_OK)
        return;
    via_status status = look_for_fault(bridge, &outstanding);
    bridge->watchdog.asleep = status == VIA_OK && !outstanding;
    (void)via_bridge_leave(bridge, status);
}

static void *run(void *argument)
{
    via_bridge *bridge = argument;
    via_watchdog *watchdog = &bridge->watchdog;

    via_bridge_lock(bridge);
    while (!watchdog->stopping && !bridge->lost) {
        if (watchdog->asleep) {
            via_condition_wait(&watchdog->changed, &bridge->lock);
            continue;
        }

        via_condition_wait_until(&watchdog->changed, &bridge->lock, via_clock_ns() + PERIOD_NS);
        if (watchdog->stopping || bridge->lost)
            break;
        via_bridge_unlock(bridge);
        look(bridge);
        via_bridge_lock(bridge);
    }
    via_bridge_unlock(bridge);
    return NULL;
}

via_status via_watchdog_start(via_bridge *bridge)
{
    via_watchdog *watchdog = &bridge->watchdog;
    watchdog->asleep = true;
    watchdog->started = via_thread_create(&watchdog->thread, run, bridge);
    return watchdog->started ? VIA_OK : VIA_NO_MEMORY("the watchdog's thread");
}

void via_watchdog_stop(via_bridge *bridge)
{
    via_watchdog *watchdog = &bridge->watchdog;
    if (!watchdog->started)
        return;

    via_bridge_lock(bridge);
    watchdog->stopping = true;
    via_condition_broadcast(&watchdog->changed);
    via_bridge_unlock(bridge);
    via_thread_join(watchdog->thread);
    watchdog->started = false;
}
