#include "interop/hand_over/timelines.h"

#include <inttypes.h>

static bool has_events(const via_bridge *bridge, uint32_t timeline)
{
    return timeline < (bridge->ledger.paired ? VIA_TIMELINES : VIA_COMPUTE_TIMELINES);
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
        via_ledger_observe(&bridge->ledger, (via_mark){timeline, queue->values[slot]});
        queue->first = slot_at(queue, position + 1);
        queue->count -= position + 1;
    }
    return VIA_OK;
}

static via_status order_after(via_bridge *bridge, via_mark mark, via_stream stream)
{
    if (!has_events(bridge, mark.timeline)) {
        bridge->counters.semaphore_waits++;
        return bridge->graphics->ops->stream_wait(bridge->graphics, stream, mark);
    }

    const via_event_queue *queue = &bridge->events[mark.timeline];
    via_event *event = queue->events[slot_at(queue, position_of(queue, mark.value))];
    bridge->counters.event_waits++;
    return bridge->compute->ops->event_wait(bridge->compute, event, stream);
}

via_status via_timelines_order(via_bridge *bridge, const uint64_t *values, uint32_t count,
                               via_stream stream)
{
    for (uint32_t timeline = 0; timeline < count; timeline++) {
        via_mark mark = {timeline, values[timeline]};
        if (!via_ledger_reached(&bridge->ledger, mark))
            VIA_TRY(order_after(bridge, mark, stream));
    }
    return VIA_OK;
}

/* A stream that runs further ahead than the queue is long reuses the newest event, which then
 * stands for both marks. That can only make a later wait longer. */
static via_status record(via_bridge *bridge, via_mark mark, via_stream stream)
{
    via_event_queue *queue = &bridge->events[mark.timeline];
    if (queue->count == VIA_TIMELINE_EVENTS)
        VIA_TRY(retire(bridge, mark.timeline, VIA_TIMELINE_EVENTS / 2));

    uint32_t position = VIA_MIN(queue->count, VIA_TIMELINE_EVENTS - 1);
    uint32_t slot = slot_at(queue, position);
    VIA_TRY(bridge->compute->ops->event_record(bridge->compute, queue->events[slot], stream));
    queue->values[slot] = mark.value;
    queue->count = position + 1;
    return VIA_OK;
}

via_status via_timelines_end(via_bridge *bridge, via_mark mark, bool signal, via_stream stream)
{
    /* The signal goes first: graphics is waiting for it, and the event then vouches for it. */
    if (signal && bridge->graphics->ops->stream_signal) {
        VIA_TRY(bridge->graphics->ops->stream_signal(bridge->graphics, stream, mark));
        bridge->counters.semaphore_signals++;
    }

    /* A signal cannot be taken back, and its value must not be used twice. */
    via_status status = record(bridge, mark, stream);
    if (status != VIA_OK && signal)
        via_bridge_lose(bridge);
    return status;
}

static via_status observe(via_bridge *bridge, via_mark mark)
{
    if (has_events(bridge, mark.timeline))
        return retire(bridge, mark.timeline,
                      position_of(&bridge->events[mark.timeline], mark.value));

    VIA_TRY(bridge->graphics->ops->reached(bridge->graphics, mark.timeline, &mark.value));
    via_ledger_observe(&bridge->ledger, mark);
    return VIA_OK;
}

via_status via_timelines_query(via_bridge *bridge, via_mark mark, bool *reached)
{
    if (!via_ledger_reached(&bridge->ledger, mark))
        VIA_TRY(observe(bridge, mark));
    *reached = via_ledger_reached(&bridge->ledger, mark);
    return VIA_OK;
}

static via_status mark_is_reached(via_bridge *bridge, void *mark, bool *met)
{
    return via_timelines_query(bridge, *(const via_mark *)mark, met);
}

static via_status report_timeout(const via_bridge *bridge, via_mark mark)
{
    bool graphics = via_timeline_side(mark.timeline) == VIA_SIDE_GRAPHICS;
    return VIA_FAIL(
        VIA_ERROR_TIMEOUT,
        "waited %u ms for %s timeline %u to reach %" PRIu64 "; look for a use that was "
        "committed but not submitted or a kernel that does not end, or raise timeout_ms",
        bridge->info.timeout_ms, graphics ? "graphics" : "compute",
        graphics ? mark.timeline - VIA_COMPUTE_TIMELINES : mark.timeline, mark.value);
}

via_status via_timelines_await(via_bridge *bridge, via_mark mark)
{
    via_status status = via_bridge_poll(bridge, mark_is_reached, &mark);
    return status == VIA_ERROR_TIMEOUT ? report_timeout(bridge, mark) : status;
}

typedef struct all_marks {
    uint64_t values[VIA_TIMELINES];
    via_mark late;
} all_marks;

static via_status all_are_reached(via_bridge *bridge, void *argument, bool *met)
{
    all_marks *marks = argument;
    *met = true;
    for (uint32_t timeline = 0; timeline < VIA_TIMELINES && *met; timeline++) {
        marks->late = (via_mark){timeline, marks->values[timeline]};
        VIA_TRY(via_timelines_query(bridge, marks->late, met));
    }
    return VIA_OK;
}

via_status via_timelines_await_all(via_bridge *bridge)
{
    all_marks marks = {0};
    for (uint32_t timeline = 0; timeline < VIA_TIMELINES; timeline++)
        marks.values[timeline] = bridge->ledger.timelines[timeline].submitted;

    via_status status = via_bridge_poll(bridge, all_are_reached, &marks);
    return status == VIA_ERROR_TIMEOUT ? report_timeout(bridge, marks.late) : status;
}
