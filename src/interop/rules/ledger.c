#include "interop/rules/ledger.h"

#include "base/common.h"

#include <string.h>

#define NO_TIMELINE UINT32_MAX

typedef via_status (*entry_rule)(const via_entry *entry, bool by_ring);

static via_status must_be_idle(const via_entry *entry)
{
    static const via_status refusals[] = {
        [VIA_STATE_MAPPED] = VIA_ERROR_STILL_MAPPED,
        [VIA_STATE_IN_GRAPHICS] = VIA_ERROR_IN_GRAPHICS,
        [VIA_STATE_AWAY] = VIA_ERROR_AWAY,
    };
    return refusals[entry->state];
}

static via_status may_map(const via_entry *entry, bool by_ring)
{
    if (entry->role == VIA_ROLE_SLOT && !by_ring)
        return VIA_ERROR_RING_SLOT;
    return entry->state == VIA_STATE_MAPPED ? VIA_ERROR_ALREADY_MAPPED : must_be_idle(entry);
}

static via_status may_unmap(const via_entry *entry, bool by_ring)
{
    if (entry->role == VIA_ROLE_SLOT && !by_ring)
        return VIA_ERROR_RING_SLOT;
    return entry->state == VIA_STATE_MAPPED ? VIA_OK : VIA_ERROR_NOT_MAPPED;
}

static via_status may_begin(const via_entry *entry, bool by_ring)
{
    (void)by_ring;
    return entry->role == VIA_ROLE_SLOT ? VIA_ERROR_RING_SLOT : must_be_idle(entry);
}

via_status via_ledger_check_destroy(const via_entry *entry, bool by_ring)
{
    if (entry->role != VIA_ROLE_PLAIN && !by_ring)
        return VIA_ERROR_RING_SLOT;
    return entry->state == VIA_STATE_AWAY ? VIA_OK : must_be_idle(entry);
}

via_status via_ledger_give(via_entry *entry)
{
    VIA_TRY(must_be_idle(entry));
    entry->state = VIA_STATE_AWAY;
    return VIA_OK;
}

bool via_ledger_receive(via_entry *entry)
{
    if (entry->state != VIA_STATE_AWAY)
        return false;
    entry->state = VIA_STATE_IDLE;
    return true;
}

static via_status check_batch(const via_batch *batch, entry_rule rule, via_plan *plan)
{
    via_status status = VIA_OK;
    uint32_t checked = 0;

    for (; checked < batch->count && status == VIA_OK; checked++) {
        via_entry *entry = batch->entries[checked];
        status = entry->in_batch ? VIA_ERROR_DUPLICATE_RESOURCE : rule(entry, batch->by_ring);
        entry->in_batch = true;
        plan->refused = checked;
    }

    for (uint32_t i = 0; i < checked; i++)
        batch->entries[i]->in_batch = false;
    return status;
}

static bool holds(const via_timeline *timeline, uint64_t executor)
{
    return timeline->submitted != 0 && timeline->executor == executor;
}

/* The executor's own timeline or, when that is open or there is none, the one longest unused. */
static uint32_t choose_timeline(const via_ledger *ledger, via_side side, uint64_t executor)
{
    uint32_t first = side == VIA_SIDE_COMPUTE ? VIA_INTERNAL_TIMELINE + 1 : VIA_COMPUTE_TIMELINES;
    uint32_t end = side == VIA_SIDE_COMPUTE ? VIA_COMPUTE_TIMELINES : VIA_TIMELINES;
    uint32_t oldest = NO_TIMELINE;

    for (uint32_t index = first; index < end; index++) {
        const via_timeline *timeline = &ledger->timelines[index];
        if (timeline->open)
            continue;
        if (holds(timeline, executor))
            return index;
        if (oldest == NO_TIMELINE || timeline->last_used < ledger->timelines[oldest].last_used)
            oldest = index;
    }
    return oldest;
}

static bool is_own(const via_ledger *ledger, via_side side, via_sync_point sync_point,
                   uint64_t executor)
{
    return sync_point.timeline != VIA_INTERNAL_TIMELINE &&
           via_timeline_side(sync_point.timeline) == side &&
           holds(&ledger->timelines[sync_point.timeline], executor);
}

/* An executor needs no wait for finished work, nor for its own. */
static void depend_on(const via_ledger *ledger, via_side side, via_sync_point sync_point,
                      via_plan *plan)
{
    if (!is_own(ledger, side, sync_point, plan->executor) &&
        !via_ledger_reached(ledger, sync_point))
        plan->waits[sync_point.timeline] =
            VIA_MAX(plan->waits[sync_point.timeline], sync_point.value);
}

/* An executor that takes over a timeline waits for its last value, so the values keep rising in
 * execution order. */
static void plan_end(const via_ledger *ledger, uint32_t timeline, via_plan *plan)
{
    via_sync_point previous = {timeline, ledger->timelines[timeline].submitted};
    depend_on(ledger, via_timeline_side(timeline), previous, plan);
    plan->end = (via_sync_point){timeline, previous.value + 1};
}

static void advance(via_ledger *ledger, const via_plan *plan)
{
    via_timeline *timeline = &ledger->timelines[plan->end.timeline];
    timeline->executor = plan->executor;
    timeline->submitted = plan->end.value;
    timeline->last_used = ++ledger->clock;
}

static void note_access(via_entry *entry, via_side side, via_intent intent)
{
    entry->stale[side] = false;
    if (intent != VIA_READ)
        entry->stale[side == VIA_SIDE_COMPUTE ? VIA_SIDE_GRAPHICS : VIA_SIDE_COMPUTE] = true;
}

via_status via_ledger_plan_map(const via_ledger *ledger, const via_batch *batch, uint64_t stream,
                               via_plan *plan)
{
    *plan = (via_plan){.executor = stream};
    VIA_TRY(check_batch(batch, may_map, plan));

    for (uint32_t i = 0; i < batch->count; i++)
        depend_on(ledger, VIA_SIDE_COMPUTE, batch->entries[i]->last, plan);
    return VIA_OK;
}

void via_ledger_map(const via_batch *batch, const via_plan *plan)
{
    for (uint32_t i = 0; i < batch->count; i++) {
        via_entry *entry = batch->entries[i];
        entry->state = VIA_STATE_MAPPED;
        entry->mapper = plan->executor;
        note_access(entry, VIA_SIDE_COMPUTE, batch->intents[i]);
    }
}

/* Whether the caller's streams may signal graphics, and not only the internal stream. */
static bool streams_may_signal(const via_ledger *ledger)
{
    return !via_ledger_is_binary(ledger) && !via_ledger_is_staged(ledger);
}

via_status via_ledger_plan_unmap(const via_ledger *ledger, const via_batch *batch, uint64_t stream,
                                 via_plan *plan)
{
    *plan = (via_plan){.executor = stream};
    VIA_TRY(check_batch(batch, may_unmap, plan));
    plan_end(ledger, choose_timeline(ledger, VIA_SIDE_COMPUTE, stream), plan);

    for (uint32_t i = 0; i < batch->count; i++) {
        const via_entry *entry = batch->entries[i];

        /* The new sync point replaces the entry's old one, so it must come after it. The stream
         * that mapped has waited for that already. */
        if (entry->mapper != stream)
            depend_on(ledger, VIA_SIDE_COMPUTE, entry->last, plan);

        /* Signal only if graphics is expected next, because it came after this many unmaps last
         * time. If it comes unexpectedly, the internal stream signals instead. */
        if (entry->unmaps + 1 == entry->expected_unmaps && streams_may_signal(ledger))
            plan->signal = true;
    }
    return VIA_OK;
}

void via_ledger_unmap(via_ledger *ledger, const via_batch *batch, const via_plan *plan)
{
    advance(ledger, plan);

    for (uint32_t i = 0; i < batch->count; i++) {
        via_entry *entry = batch->entries[i];
        entry->state = VIA_STATE_IDLE;
        entry->last = plan->end;
        entry->signalled = plan->signal;
        entry->unmaps++;
    }
}

static bool needs_internal_stream(const via_ledger *ledger, const via_entry *entry,
                                  via_intent intent)
{
    if (via_ledger_is_binary(ledger) ||
        via_ledger_needs_copy(ledger, entry, VIA_SIDE_GRAPHICS, intent))
        return true;
    return via_timeline_side(entry->last.timeline) == VIA_SIDE_COMPUTE && !entry->signalled &&
           !via_ledger_reached(ledger, entry->last);
}

via_status via_ledger_plan_begin(const via_ledger *ledger, const via_batch *batch, uint64_t queue,
                                 via_plan *plan)
{
    *plan = (via_plan){.executor = queue};
    VIA_TRY(check_batch(batch, may_begin, plan));

    uint32_t timeline = choose_timeline(ledger, VIA_SIDE_GRAPHICS, queue);
    if (timeline == NO_TIMELINE)
        return VIA_ERROR_LIMIT;
    plan_end(ledger, timeline, plan);

    for (uint32_t i = 0; i < batch->count; i++) {
        via_sync_point last = batch->entries[i]->last;
        if (!needs_internal_stream(ledger, batch->entries[i], batch->intents[i])) {
            depend_on(ledger, VIA_SIDE_GRAPHICS, last, plan);
            plan->follows_own |= is_own(ledger, VIA_SIDE_GRAPHICS, last, queue);
            continue;
        }

        plan->internal_end = via_ledger_next_internal_sync_point(ledger);
        if (last.timeline != VIA_INTERNAL_TIMELINE && !via_ledger_reached(ledger, last) &&
            via_timeline_side(last.timeline) == VIA_SIDE_COMPUTE)
            plan->forwarded[last.timeline] = VIA_MAX(plan->forwarded[last.timeline], last.value);
    }

    /* With binary semaphores the internal stream has waited for every earlier use, so its signal is
     * the only one to wait for. A use of no resources has that signal too. */
    if (via_ledger_is_binary(ledger)) {
        memset(plan->waits, 0, sizeof plan->waits);
        plan->internal_end = via_ledger_next_internal_sync_point(ledger);
    }
    depend_on(ledger, VIA_SIDE_GRAPHICS, plan->internal_end, plan);
    return VIA_OK;
}

void via_ledger_begin(via_ledger *ledger, const via_batch *batch, const via_plan *plan)
{
    ledger->timelines[plan->end.timeline].open = true;
    if (plan->internal_end.value != 0)
        ledger->timelines[VIA_INTERNAL_TIMELINE].submitted = plan->internal_end.value;

    for (uint32_t i = 0; i < batch->count; i++) {
        via_entry *entry = batch->entries[i];
        entry->state = VIA_STATE_IN_GRAPHICS;

        /* The internal stream's work is queued, and stands even if the use is cancelled. */
        if (needs_internal_stream(ledger, entry, batch->intents[i])) {
            entry->last = plan->internal_end;
            entry->signalled = true;
        }
    }
}

void via_ledger_commit(via_ledger *ledger, const via_batch *batch, const via_plan *plan)
{
    ledger->timelines[plan->end.timeline].open = false;
    advance(ledger, plan);
    if (via_ledger_is_implicit(ledger))
        via_ledger_observe(ledger, plan->end);

    for (uint32_t i = 0; i < batch->count; i++) {
        via_entry *entry = batch->entries[i];
        entry->state = VIA_STATE_IDLE;
        entry->last_use = plan->end;
        if (!via_ledger_is_implicit(ledger))
            entry->last = plan->end;
        note_access(entry, VIA_SIDE_GRAPHICS, batch->intents[i]);

        if (entry->unmaps != 0)
            entry->expected_unmaps = entry->unmaps;
        entry->unmaps = 0;
    }
}

void via_ledger_cancel(via_ledger *ledger, const via_batch *batch, const via_plan *plan)
{
    ledger->timelines[plan->end.timeline].open = false;
    for (uint32_t i = 0; i < batch->count; i++)
        batch->entries[i]->state = VIA_STATE_IDLE;
}

void via_ledger_plan_follow(const via_ledger *ledger, const uint64_t *sync_points, via_plan *plan)
{
    for (uint32_t timeline = 0; timeline < VIA_COMPUTE_TIMELINES; timeline++)
        depend_on(ledger, VIA_SIDE_COMPUTE, (via_sync_point){timeline, sync_points[timeline]},
                  plan);
}

via_sync_point via_ledger_next_internal_sync_point(const via_ledger *ledger)
{
    return (via_sync_point){VIA_INTERNAL_TIMELINE,
                            ledger->timelines[VIA_INTERNAL_TIMELINE].submitted + 1};
}

void via_ledger_create(via_ledger *ledger, via_entry *entry)
{
    *entry = (via_entry){.last = via_ledger_next_internal_sync_point(ledger)};
    note_access(entry, VIA_SIDE_COMPUTE, VIA_DISCARD);
    ledger->timelines[VIA_INTERNAL_TIMELINE].submitted = entry->last.value;
}

void via_ledger_adopt(via_entry *entry)
{
    *entry = (via_entry){0};
    note_access(entry, VIA_SIDE_GRAPHICS, VIA_DISCARD);
}

bool via_ledger_needs_copy(const via_ledger *ledger, const via_entry *entry, via_side side,
                           via_intent intent)
{
    return via_ledger_is_staged(ledger) && entry->stale[side] && intent != VIA_DISCARD;
}

void via_ledger_observe(via_ledger *ledger, via_sync_point reached)
{
    via_timeline *timeline = &ledger->timelines[reached.timeline];
    timeline->reached = VIA_MAX(timeline->reached, reached.value);
}

bool via_ledger_reached(const via_ledger *ledger, via_sync_point sync_point)
{
    return sync_point.value <= ledger->timelines[sync_point.timeline].reached;
}
