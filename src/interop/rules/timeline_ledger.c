#include "interop/rules/timeline_ledger.h"

#include "base/common.h"

/* The list's count if it has no sync point on that timeline. */
static uint32_t index_in(const via_sync_list *list, uint32_t timeline)
{
    uint32_t i = 0;
    while (i < list->count && list->items[i].timeline != timeline)
        i++;
    return i;
}

void via_sync_list_add(via_sync_list *list, const via_ledger *ledger, via_sync_point sync_point)
{
    if (via_ledger_reached(ledger, sync_point))
        return;

    uint32_t i = index_in(list, sync_point.timeline);
    if (i == list->count)
        list->items[list->count++] = sync_point;
    else
        list->items[i].value = VIA_MAX(list->items[i].value, sync_point.value);
}

bool via_ledger_has_semaphore(const via_ledger *ledger, uint32_t timeline)
{
    if (via_ledger_is_implicit(ledger) || timeline == VIA_ZEROING_TIMELINE)
        return false;
    return !via_ledger_keeps_copies(ledger) ||
           via_timeline_kind_of(timeline) != VIA_TIMELINE_STREAM;
}

bool via_ledger_holds(const via_ledger *ledger, uint32_t timeline, via_timeline_kind kind,
                      uint64_t executor)
{
    const via_timeline *held = &ledger->timelines[timeline];
    return via_timeline_kind_of(timeline) == kind && held->submitted != 0 &&
           held->executor == executor;
}

/* Whether the stream has consumed the signal of the use that consumed this timeline's. */
static bool stream_follows_consumer(const via_ledger *ledger, const via_timeline *timeline,
                                    uint64_t stream)
{
    const via_timeline *use = &ledger->timelines[timeline->consumed_by.timeline];
    return use->consumer == stream && use->consumed_by.value >= timeline->consumed_by.value;
}

/* Whether one of the waits is for something that the stream was given after that time. */
static bool waits_follow(const via_ledger *ledger, const via_sync_list *waits, uint64_t stream,
                         uint64_t time)
{
    for (uint32_t i = 0; i < waits->count; i++) {
        via_sync_point wait = waits->items[i];
        const via_timeline *awaited = &ledger->timelines[wait.timeline];
        if (via_ledger_holds(ledger, wait.timeline, VIA_TIMELINE_STREAM, stream) &&
            wait.value == awaited->submitted && awaited->last_used > time)
            return true;
    }
    return false;
}

bool via_ledger_may_signal(const via_ledger *ledger, uint32_t index,
                           const via_timeline_request *request)
{
    const via_timeline *timeline = &ledger->timelines[index];
    if (!via_ledger_is_binary(ledger))
        return true;
    if (timeline->open || timeline->unconsumed != 0)
        return false;
    if (via_ledger_reached(ledger, timeline->consumed_by))
        return true;
    return request->kind == VIA_TIMELINE_STREAM
               ? stream_follows_consumer(ledger, timeline, request->executor)
               : waits_follow(ledger, request->waits, timeline->consumer, timeline->consumed_at);
}

bool via_ledger_may_consume(const via_ledger *ledger, uint32_t index, uint64_t executor)
{
    const via_timeline *timeline = &ledger->timelines[index];
    return via_ledger_reached(ledger, timeline->consumed_by) ||
           (timeline->consumer == executor && executor != VIA_INTERNAL_EXECUTOR);
}

void via_ledger_add_unwanted(const via_ledger *ledger, uint64_t queue, via_sync_list *waits)
{
    for (uint32_t index = VIA_TIMELINE_STREAM;
         index < ledger->count && waits->count < VIA_MOST_USE_WAITS; index += VIA_TIMELINE_KINDS) {
        const via_timeline *timeline = &ledger->timelines[index];
        via_sync_point signal = {index, timeline->unconsumed};
        if (signal.value == 0 || timeline->open || index_in(waits, index) < waits->count ||
            !via_ledger_may_consume(ledger, index, queue))
            continue;
        if (via_ledger_reached(ledger, signal) ||
            (timeline->superseded &&
             waits_follow(ledger, waits, timeline->executor, timeline->last_used)))
            waits->items[waits->count++] = signal;
    }
}

/* A use may have to wait for its timeline's internal stream. */
static bool is_free_for_a_use(const via_ledger *ledger, uint32_t index, uint64_t queue)
{
    return !ledger->timelines[index].open && !via_ledger_needs_drain(ledger, index) &&
           via_ledger_may_consume(ledger, via_timeline_internal_of(index), queue);
}

static void keep_older(const via_ledger *ledger, uint32_t *oldest, uint32_t timeline)
{
    if (*oldest == VIA_NO_TIMELINE ||
        ledger->timelines[timeline].last_used < ledger->timelines[*oldest].last_used)
        *oldest = timeline;
}

uint32_t via_ledger_choose(const via_ledger *ledger, const via_timeline_request *request,
                           bool *crowded)
{
    uint32_t idle = VIA_NO_TIMELINE;
    uint32_t unused = VIA_NO_TIMELINE;
    uint32_t own = VIA_NO_TIMELINE;
    uint32_t finished = VIA_NO_TIMELINE;
    uint32_t any = VIA_NO_TIMELINE;
    uint32_t owned = 0;
    uint32_t end = VIA_MIN(ledger->count + VIA_TIMELINE_KINDS, (uint32_t)VIA_TIMELINES);
    *crowded = false;

    for (uint32_t index = request->kind; index < end; index += VIA_TIMELINE_KINDS) {
        const via_timeline *timeline = &ledger->timelines[index];
        if (request->kind == VIA_TIMELINE_QUEUE &&
            !is_free_for_a_use(ledger, index, request->executor))
            continue;
        bool clear = via_ledger_reached(ledger, timeline->cancelled);
        if (timeline->submitted == 0 && clear) {
            unused = VIA_MIN(unused, index);
            continue;
        }

        bool fits = clear && (!request->signals || via_ledger_may_signal(ledger, index, request));
        if (timeline->executor == request->executor) {
            if (fits)
                return index;
            owned++;
            keep_older(ledger, &own, index);
        }
        if (clear && timeline->reached == timeline->submitted)
            keep_older(ledger, fits ? &idle : &finished, index);
        keep_older(ledger, &any, index);
    }

    if (idle != VIA_NO_TIMELINE)
        return idle;
    *crowded = true;
    if (unused != VIA_NO_TIMELINE && owned < VIA_MOST_BINARY_TIMELINES)
        return unused;
    if (own != VIA_NO_TIMELINE)
        return own;
    return finished != VIA_NO_TIMELINE ? finished : any;
}

void via_ledger_advance(via_ledger *ledger, uint64_t executor, via_sync_point end, bool signal)
{
    via_timeline *timeline = &ledger->timelines[end.timeline];
    ledger->count = VIA_MAX(ledger->count, end.timeline + 1);
    timeline->executor = executor;
    timeline->submitted = end.value;
    timeline->last_used = ++ledger->clock;
    if (signal)
        timeline->signalled = end.value;
    if (signal && via_ledger_is_binary(ledger)) {
        timeline->unconsumed = end.value;
        timeline->superseded = false;
    }
}

void via_ledger_consume(via_ledger *ledger, uint32_t index, uint64_t stream)
{
    via_timeline *timeline = &ledger->timelines[index];
    timeline->consumed_by = (via_sync_point){index, timeline->unconsumed};
    timeline->unconsumed = 0;
    timeline->consumer = stream;
    timeline->consumed_at = ++ledger->clock;
}

void via_ledger_drain(via_ledger *ledger, uint32_t index)
{
    via_sync_point end = via_ledger_next(ledger, via_timeline_internal_of(index));
    via_ledger_advance(ledger, VIA_INTERNAL_EXECUTOR, end, false);
    via_ledger_consume(ledger, end.timeline, VIA_INTERNAL_EXECUTOR);
    ledger->timelines[end.timeline].consumed_by = ledger->timelines[index].cancelled = end;
}

void via_ledger_observe(via_ledger *ledger, via_sync_point reached)
{
    via_timeline *timeline = &ledger->timelines[reached.timeline];
    timeline->reached = VIA_MAX(timeline->reached, reached.value);
}
