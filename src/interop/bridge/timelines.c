#include "interop/bridge/timelines.h"

#include <inttypes.h>

/* Compute timelines are tracked with events. Binary semaphores have no value to read, so with those
 * the graphics timelines are too, on the internal stream. */
static bool has_events(const via_bridge *bridge, uint32_t timeline)
{
    return timeline <
           (via_ledger_is_binary(&bridge->ledger) ? VIA_TIMELINES : VIA_COMPUTE_TIMELINES);
}

via_status via_timelines_create(via_bridge *bridge)
{
    via_compute_side *compute = bridge->compute;
    for (uint32_t timeline = 0; has_events(bridge, timeline); timeline++) {
        for (uint32_t i = 0; i < VIA_TIMELINE_EVENTS; i++)
            VIA_TRY(compute->ops->event_create(compute, &bridge->events[timeline].events[i]));
    }
    return compute->ops->event_create(compute, &bridge->join);
}

void via_timelines_destroy(via_bridge *bridge)
{
    via_compute_side *compute = bridge->compute;
    for (uint32_t timeline = 0; has_events(bridge, timeline); timeline++) {
        for (uint32_t i = 0; i < VIA_TIMELINE_EVENTS; i++)
            compute->ops->event_destroy(compute, bridge->events[timeline].events[i]);
    }
    compute->ops->event_destroy(compute, bridge->join);
}

static uint32_t slot_at(const via_event_queue *queue, uint32_t position)
{
    return (queue->first + position) % VIA_TIMELINE_EVENTS;
}

/* The first event at or after a value that is submitted and not known to be reached. */
static uint32_t position_of(const via_event_queue *queue, uint64_t value)
{
    uint32_t position = queue->count - 1;
    while (position > 0 && queue->values[slot_at(queue, position - 1)] >= value)
        position--;
    return position;
}

/* If the event at `position` has happened, it and those before it leave the queue. */
static via_status retire(via_bridge *bridge, uint32_t timeline, uint32_t position)
{
    via_event_queue *queue = &bridge->events[timeline];
    uint32_t slot = slot_at(queue, position);

    bool reached = false;
    VIA_TRY(bridge->compute->ops->event_query(bridge->compute, queue->events[slot], &reached));
    if (reached) {
        via_ledger_observe(&bridge->ledger, (via_sync_point){timeline, queue->values[slot]});
        queue->first = slot_at(queue, position + 1);
        queue->count -= position + 1;
    }
    return VIA_OK;
}

static via_status order_after(via_bridge *bridge, via_sync_point sync_point, via_stream stream)
{
    if (!has_events(bridge, sync_point.timeline)) {
        via_semaphore_set *semaphores = bridge->graphics->semaphores;
        bridge->counters.semaphore_waits++;
        return semaphores->ops->wait(semaphores, stream, sync_point);
    }

    const via_event_queue *queue = &bridge->events[sync_point.timeline];
    via_event *event = queue->events[slot_at(queue, position_of(queue, sync_point.value))];
    bridge->counters.event_waits++;
    return bridge->compute->ops->event_wait(bridge->compute, event, stream);
}

via_status via_timelines_order(via_bridge *bridge, const uint64_t *values, uint32_t count,
                               via_stream stream)
{
    for (uint32_t timeline = 0; timeline < count; timeline++) {
        via_sync_point sync_point = {timeline, values[timeline]};
        if (!via_ledger_reached(&bridge->ledger, sync_point))
            VIA_TRY(order_after(bridge, sync_point, stream));
    }
    return VIA_OK;
}

/* When the queue is full of pending events, the newest is recorded again and then covers two sync
 * points. That can only make a later wait longer. */
static via_status record_event(via_bridge *bridge, via_sync_point sync_point, via_stream stream)
{
    via_event_queue *queue = &bridge->events[sync_point.timeline];
    if (queue->count == VIA_TIMELINE_EVENTS)
        VIA_TRY(retire(bridge, sync_point.timeline, VIA_TIMELINE_EVENTS / 2));

    uint32_t position = VIA_MIN(queue->count, VIA_TIMELINE_EVENTS - 1);
    uint32_t slot = slot_at(queue, position);
    VIA_TRY(bridge->compute->ops->event_record(bridge->compute, queue->events[slot], stream));
    queue->values[slot] = sync_point.value;
    queue->count = position + 1;
    return VIA_OK;
}

via_status via_timelines_end(via_bridge *bridge, via_sync_point sync_point, bool signal,
                             via_stream stream)
{
    /* The signal goes first: graphics may be waiting for it, and then seeing the event proves that
     * the signal has been made too. */
    via_semaphore_set *semaphores = bridge->graphics->semaphores;
    if (signal && semaphores) {
        VIA_TRY(semaphores->ops->signal(semaphores, stream, sync_point));
        bridge->counters.semaphore_signals++;
    }

    /* A signal cannot be taken back and its value must not be used twice, so a failure after it
     * loses the bridge. */
    via_status status = record_event(bridge, sync_point, stream);
    if (status != VIA_OK && signal)
        via_bridge_lose(bridge);
    return status;
}

static via_status observe(via_bridge *bridge, via_sync_point sync_point)
{
    if (has_events(bridge, sync_point.timeline))
        return retire(bridge, sync_point.timeline,
                      position_of(&bridge->events[sync_point.timeline], sync_point.value));

    via_semaphore_set *semaphores = bridge->graphics->semaphores;
    VIA_TRY(semaphores->ops->reached(semaphores, sync_point.timeline, &sync_point.value));
    via_ledger_observe(&bridge->ledger, sync_point);
    return VIA_OK;
}

via_status via_timelines_query(via_bridge *bridge, via_sync_point sync_point, bool *reached)
{
    if (!via_ledger_reached(&bridge->ledger, sync_point))
        VIA_TRY(observe(bridge, sync_point));
    *reached = via_ledger_reached(&bridge->ledger, sync_point);
    return VIA_OK;
}

static via_status sync_point_is_reached(via_bridge *bridge, void *sync_point, bool *met)
{
    return via_timelines_query(bridge, *(const via_sync_point *)sync_point, met);
}

static via_status report_timeout(const via_bridge *bridge, via_sync_point sync_point)
{
    bool graphics = via_timeline_side(sync_point.timeline) == VIA_SIDE_GRAPHICS;
    return VIA_FAIL(VIA_ERROR_TIMEOUT,
                    "waited %u ms for %s timeline %u to reach %" PRIu64 "; look for a submit that "
                    "lacks its use's signal, a use that was committed but not submitted or a "
                    "kernel that does not end, or raise timeout_ms",
                    bridge->info.timeout_ms, graphics ? "graphics" : "compute",
                    graphics ? sync_point.timeline - VIA_COMPUTE_TIMELINES : sync_point.timeline,
                    sync_point.value);
}

via_status via_timelines_await(via_bridge *bridge, via_sync_point sync_point)
{
    via_status status = via_bridge_poll(bridge, sync_point_is_reached, &sync_point);
    return status == VIA_ERROR_TIMEOUT ? report_timeout(bridge, sync_point) : status;
}

typedef struct all_sync_points {
    uint64_t values[VIA_TIMELINES];
    via_sync_point late;
} all_sync_points;

static via_status all_are_reached(via_bridge *bridge, void *argument, bool *met)
{
    all_sync_points *sync_points = argument;
    *met = true;
    for (uint32_t timeline = 0; timeline < VIA_TIMELINES && *met; timeline++) {
        sync_points->late = (via_sync_point){timeline, sync_points->values[timeline]};
        VIA_TRY(via_timelines_query(bridge, sync_points->late, met));
    }
    return VIA_OK;
}

via_status via_timelines_await_all(via_bridge *bridge)
{
    all_sync_points sync_points = {0};
    for (uint32_t timeline = 0; timeline < VIA_TIMELINES; timeline++)
        sync_points.values[timeline] = bridge->ledger.timelines[timeline].submitted;

    via_status status = via_bridge_poll(bridge, all_are_reached, &sync_points);
    return status == VIA_ERROR_TIMEOUT ? report_timeout(bridge, sync_points.late) : status;
}
