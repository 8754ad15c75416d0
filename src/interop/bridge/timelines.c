#include "interop/bridge/timelines.h"

#include "interop/bridge/event_queue.h"
#include "interop/bridge/refusal.h"
#include "interop/memory/host.h"

/* The timelines that a bridge starts with: the zeroing one, and two of each kind. */
#define FIRST_TIMELINES (1 + 2 * VIA_TIMELINE_KINDS)

struct via_timeline_objects {
    bool complete;
    via_stream stream; /* of an internal timeline */
    via_event_queue events;
};

/* Compute timelines are tracked with events. Binary semaphores have no value to read, so with those
 * a queue's timeline is too, on the stream that consumes its signal. */
static bool has_events(const via_bridge *bridge, uint32_t timeline)
{
    return via_timeline_side(timeline) == VIA_SIDE_COMPUTE || via_ledger_is_binary(&bridge->ledger);
}

static bool has_semaphore(const via_bridge *bridge, uint32_t timeline)
{
    return bridge->graphics->semaphores && via_ledger_has_semaphore(&bridge->ledger, timeline);
}

/* After a failure, a later call goes on from there. */
static via_status prepare(via_bridge *bridge, uint32_t timeline)
{
    if (!bridge->timelines[timeline])
        bridge->timelines[timeline] = VIA_ALLOCATE(1, sizeof(via_timeline_objects));
    via_timeline_objects *objects = bridge->timelines[timeline];
    if (!objects)
        return VIA_NO_MEMORY("a timeline");
    if (objects->complete)
        return VIA_OK;

    via_semaphore_set *semaphores = bridge->graphics->semaphores;
    if (has_events(bridge, timeline))
        VIA_TRY(via_event_queue_fill(bridge->compute, &objects->events));
    if (has_semaphore(bridge, timeline))
        VIA_TRY(via_os_handle_diagnose(semaphores->ops->create(semaphores, timeline)));
    objects->complete = true;
    return VIA_OK;
}

/* Streams share the device's few hardware queues, so none is created before it has work. */
static via_status prepare_internal(via_bridge *bridge, uint32_t timeline)
{
    VIA_TRY(prepare(bridge, timeline));
    via_stream *stream = &bridge->timelines[timeline]->stream;
    return *stream ? VIA_OK : bridge->compute->ops->stream_create(bridge->compute, stream);
}

via_status via_timelines_create(via_bridge *bridge)
{
    for (uint32_t timeline = 0; timeline < FIRST_TIMELINES; timeline++)
        VIA_TRY(prepare(bridge, timeline));
    return bridge->compute->ops->event_create(bridge->compute, &bridge->join);
}

void via_timelines_destroy(via_bridge *bridge)
{
    via_compute_side *compute = bridge->compute;
    for (uint32_t timeline = 0; timeline < VIA_TIMELINES; timeline++) {
        via_timeline_objects *objects = bridge->timelines[timeline];
        if (!objects)
            continue;
        if (objects->stream)
            compute->ops->stream_destroy(compute, objects->stream);
        via_event_queue_destroy(compute, &objects->events);
        via_free(objects);
    }
    compute->ops->event_destroy(compute, bridge->join);
}

void via_timelines_trim(via_bridge *bridge)
{
    for (uint32_t timeline = 0; timeline < bridge->ledger.count; timeline++) {
        if (bridge->timelines[timeline])
            via_event_queue_trim(bridge->compute, &bridge->timelines[timeline]->events);
    }
}

via_stream via_timelines_stream(const via_bridge *bridge, uint32_t timeline)
{
    return bridge->timelines[timeline]->stream;
}

static via_status record_event(via_bridge *bridge, via_sync_point sync_point, via_stream stream)
{
    via_sync_point reached = {sync_point.timeline, 0};
    via_status status =
        via_event_queue_record(bridge->compute, &bridge->timelines[sync_point.timeline]->events,
                               sync_point.value, stream, &reached.value);
    via_ledger_observe(&bridge->ledger, reached);
    return status;
}

static bool is_unconsumed(const via_bridge *bridge, via_sync_point sync_point)
{
    return via_timeline_side(sync_point.timeline) == VIA_SIDE_GRAPHICS &&
           bridge->ledger.timelines[sync_point.timeline].unconsumed == sync_point.value;
}

static via_status wait_for_semaphore(via_bridge *bridge, via_sync_point sync_point,
                                     via_stream stream)
{
    via_semaphore_set *semaphores = bridge->graphics->semaphores;
    if (via_ledger_is_binary(&bridge->ledger))
        sync_point.value = 0;
    bridge->counters.semaphore_waits++;
    return semaphores->ops->wait(semaphores, stream, sync_point);
}

static via_status wait_for_event(via_bridge *bridge, via_sync_point sync_point, via_stream stream)
{
    if (via_ledger_reached(&bridge->ledger, sync_point))
        return VIA_OK;
    const via_event_queue *events = &bridge->timelines[sync_point.timeline]->events;
    return bridge->compute->ops->event_wait(bridge->compute,
                                            via_event_queue_find(events, sync_point.value), stream);
}

/* A binary semaphore must alternate signal and wait. After a failure we cannot know its state. */
static via_status wait_and_record(via_bridge *bridge, via_sync_point sync_point, via_stream stream)
{
    via_status status = wait_for_semaphore(bridge, sync_point, stream);
    if (status == VIA_OK)
        status = record_event(bridge, sync_point, stream);
    if (status != VIA_OK)
        via_bridge_lose(bridge);
    return status;
}

static via_status consume(via_bridge *bridge, via_sync_point sync_point, uint64_t executor,
                          via_stream stream)
{
    via_ledger *ledger = &bridge->ledger;
    if (!via_ledger_may_consume(ledger, sync_point.timeline, executor))
        VIA_TRY(wait_for_event(bridge, ledger->timelines[sync_point.timeline].consumed_by, stream));
    VIA_TRY(wait_and_record(bridge, sync_point, stream));
    via_ledger_consume(ledger, sync_point.timeline, executor);
    return VIA_OK;
}

static via_status drain(via_bridge *bridge, uint32_t timeline)
{
    uint32_t internal = via_timeline_internal_of(timeline);
    VIA_TRY(wait_and_record(bridge, via_ledger_next(&bridge->ledger, internal),
                            via_timelines_stream(bridge, internal)));
    via_ledger_drain(&bridge->ledger, timeline);
    return VIA_OK;
}

static bool waits_in_serial_calls(const via_bridge *bridge)
{
    return bridge->compute->ops->serialises_calls &&
           bridge->info.semaphores == VIA_SEMAPHORES_DEFAULT;
}

void via_timelines_note_use(via_bridge *bridge, const via_sync_list *waits)
{
    for (uint32_t i = 0; waits_in_serial_calls(bridge) && i < waits->count; i++) {
        uint64_t *awaited = &bridge->awaited[waits->items[i].timeline];
        *awaited = VIA_MAX(*awaited, waits->items[i].value);
    }
}

/* A host function that waits for graphics would deadlock with one that has yet to signal graphics.
 * So the stream first follows every signal that a queue waits for. */
static via_status wait_in_serial_call(via_bridge *bridge, via_sync_point sync_point,
                                      via_stream stream)
{
    via_semaphore_set *semaphores = bridge->graphics->semaphores;
    via_sync_point reached = {sync_point.timeline, 0};
    VIA_TRY(semaphores->ops->reached(semaphores, sync_point.timeline, &reached.value));
    via_ledger_observe(&bridge->ledger, reached);
    if (via_ledger_reached(&bridge->ledger, sync_point))
        return VIA_OK;

    for (uint32_t timeline = 0; timeline < bridge->ledger.count; timeline++) {
        via_sync_point signal = {timeline, bridge->awaited[timeline]};
        if (via_timeline_side(timeline) == VIA_SIDE_COMPUTE)
            VIA_TRY(wait_for_event(bridge, signal, stream));
    }
    return wait_for_semaphore(bridge, sync_point, stream);
}

/* The ledger plans no wait for a stream's own work, which may be that of an earlier stream with the
 * same number. */
static via_status follow_own_work(via_bridge *bridge, uint64_t executor, via_stream stream)
{
    const via_ledger *ledger = &bridge->ledger;
    for (uint32_t timeline = VIA_TIMELINE_STREAM; timeline < ledger->count;
         timeline += VIA_TIMELINE_KINDS) {
        if (via_ledger_holds(ledger, timeline, VIA_TIMELINE_STREAM, executor))
            VIA_TRY(wait_for_event(bridge, via_ledger_latest(ledger, timeline), stream));
    }
    return VIA_OK;
}

static via_status order_after(via_bridge *bridge, via_sync_point sync_point, uint64_t executor,
                              via_stream stream)
{
    if (!has_events(bridge, sync_point.timeline))
        return waits_in_serial_calls(bridge) ? wait_in_serial_call(bridge, sync_point, stream)
                                             : wait_for_semaphore(bridge, sync_point, stream);
    if (is_unconsumed(bridge, sync_point))
        return consume(bridge, sync_point, executor, stream);

    bridge->counters.event_waits++;
    return wait_for_event(bridge, sync_point, stream);
}

via_status via_timelines_order(via_bridge *bridge, const via_sync_list *waits, uint64_t executor,
                               via_stream stream)
{
    if (bridge->compute->ops->reuses_stream_ids)
        VIA_TRY(follow_own_work(bridge, executor, stream));
    for (uint32_t i = 0; i < waits->count; i++) {
        if (!via_ledger_reached(&bridge->ledger, waits->items[i]))
            VIA_TRY(order_after(bridge, waits->items[i], executor, stream));
    }
    return VIA_OK;
}

static via_status signal_semaphore(via_bridge *bridge, via_sync_point sync_point, via_stream stream)
{
    via_semaphore_set *semaphores = bridge->graphics->semaphores;
    if (via_ledger_is_binary(&bridge->ledger))
        sync_point.value = 0;

    VIA_TRY(semaphores->ops->signal(semaphores, stream, sync_point));
    bridge->counters.semaphore_signals++;
    via_bridge_wake_watchdog(bridge);
    return VIA_OK;
}

via_status via_timelines_end(via_bridge *bridge, via_sync_point sync_point, bool signal,
                             via_stream stream)
{
    if (!signal || !has_semaphore(bridge, sync_point.timeline))
        return record_event(bridge, sync_point, stream);

    /* The signal goes first: graphics may be waiting for it, and then seeing the event proves that
     * the signal has been made too. */
    via_status status = signal_semaphore(bridge, sync_point, stream);
    if (status != VIA_OK && !via_ledger_is_binary(&bridge->ledger))
        return status;

    /* A signal cannot be taken back and its value must not be used twice, so a failure after it
     * loses the bridge. */
    if (status == VIA_OK)
        status = record_event(bridge, sync_point, stream);
    if (status != VIA_OK)
        via_bridge_lose(bridge);
    return status;
}

static via_status observe(via_bridge *bridge, via_sync_point sync_point)
{
    via_sync_point reached = {sync_point.timeline, 0};
    via_semaphore_set *semaphores = bridge->graphics->semaphores;
    bridge->queries++;
    VIA_TRY(has_events(bridge, sync_point.timeline)
                ? via_event_queue_query(bridge->compute,
                                        &bridge->timelines[sync_point.timeline]->events,
                                        sync_point.value, &reached.value)
                : semaphores->ops->reached(semaphores, sync_point.timeline, &reached.value));
    via_ledger_observe(&bridge->ledger, reached);
    return VIA_OK;
}

via_status via_timelines_query(via_bridge *bridge, via_sync_point sync_point, bool *reached)
{
    *reached = via_ledger_reached(&bridge->ledger, sync_point);
    if (*reached)
        return VIA_OK;

    if (is_unconsumed(bridge, sync_point)) {
        /* While any stream waits for another's event, each switch from CUDA to graphics takes an
         * H100 2 ms. So the host does the waiting for the last consumer. */
        via_sync_point last = bridge->ledger.timelines[sync_point.timeline].consumed_by;
        if (!via_ledger_reached(&bridge->ledger, last))
            VIA_TRY(observe(bridge, last));
        if (!via_ledger_reached(&bridge->ledger, last))
            return VIA_OK;

        uint32_t internal = via_timeline_internal_of(sync_point.timeline);
        VIA_TRY(prepare_internal(bridge, internal));
        VIA_TRY(consume(bridge, sync_point, VIA_INTERNAL_EXECUTOR,
                        via_timelines_stream(bridge, internal)));
    }
    VIA_TRY(observe(bridge, sync_point));
    *reached = via_ledger_reached(&bridge->ledger, sync_point);
    return VIA_OK;
}

via_status via_timelines_query_entry(via_bridge *bridge, const via_entry *entry, bool *finished)
{
    *finished = true;
    while (*finished && !via_ledger_finished(&bridge->ledger, entry))
        VIA_TRY(
            via_timelines_query(bridge, via_ledger_unfinished(&bridge->ledger, entry), finished));
    return VIA_OK;
}

/* Finds the timelines of one kind that have become idle. One whose binary signal is unconsumed is
 * of no use yet, and that signal is left for the executor that needs it. */
static via_status observe_all(via_bridge *bridge, via_timeline_kind kind)
{
    for (uint32_t timeline = kind; timeline < bridge->ledger.count;
         timeline += VIA_TIMELINE_KINDS) {
        via_sync_point latest = via_ledger_latest(&bridge->ledger, timeline);
        if (!via_ledger_reached(&bridge->ledger, latest) &&
            bridge->ledger.timelines[timeline].unconsumed == 0)
            VIA_TRY(observe(bridge, latest));
        if (via_ledger_needs_drain(&bridge->ledger, timeline))
            VIA_TRY(drain(bridge, timeline));
        VIA_TRY(via_timelines_query(bridge, bridge->ledger.timelines[timeline].cancelled,
                                    &(bool){false}));
    }
    return VIA_OK;
}

via_status via_timelines_plan(via_bridge *bridge, via_planner planner, uint64_t executor,
                              const char *verb, via_plan *plan)
{
    via_status status = planner(&bridge->ledger, &bridge->batch, executor, plan);
    if (plan->crowded) {
        VIA_TRY(observe_all(bridge, status == VIA_ERROR_LIMIT
                                        ? VIA_TIMELINE_QUEUE
                                        : via_timeline_kind_of(plan->end.timeline)));
        status = planner(&bridge->ledger, &bridge->batch, executor, plan);
    }
    if (status == VIA_ERROR_LIMIT)
        return VIA_FAIL(status,
                        "%d uses are open%s, which is the limit; commit or cancel one first",
                        VIA_TIMELINES_OF_A_KIND,
                        via_ledger_is_binary(&bridge->ledger)
                            ? ", or cancelled before their kernels have finished"
                            : "");
    if (status != VIA_OK)
        return via_refuse(status, verb, bridge->batch.entries[plan->refused]);

    VIA_TRY(prepare(bridge, plan->end.timeline));
    return plan->internal_end.value != 0 ? prepare_internal(bridge, plan->internal_end.timeline)
                                         : VIA_OK;
}

bool via_timelines_sleep(via_bridge *bridge, via_sync_point sync_point, uint64_t until_ns)
{
    via_compute_side *compute = bridge->compute;
    via_semaphore_set *semaphores = bridge->graphics->semaphores;
    if (via_ledger_reached(&bridge->ledger, sync_point))
        return true;
    if (!has_events(bridge, sync_point.timeline)) {
        via_bridge_unlock(bridge);
        semaphores->ops->sleep(semaphores, sync_point, until_ns);
        via_bridge_lock(bridge);
        return true;
    }

    const via_event_queue *events = &bridge->timelines[sync_point.timeline]->events;
    if (compute->ops->event_sleep)
        compute->ops->event_sleep(compute, via_event_queue_find(events, sync_point.value),
                                  &bridge->lock, until_ns);
    return compute->ops->event_sleep != NULL;
}
