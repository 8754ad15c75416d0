#include "interop/rules/ledger.h"

#include "base/common.h"

typedef via_status (*entry_rule)(const via_batch *batch, uint32_t index, uint64_t executor);

static via_status must_be_idle(const via_entry *entry)
{
    static const via_status refusals[] = {
        [VIA_STATE_MAPPED] = VIA_ERROR_STILL_MAPPED,
        [VIA_STATE_IN_GRAPHICS] = VIA_ERROR_IN_GRAPHICS,
        [VIA_STATE_AWAY] = VIA_ERROR_AWAY,
    };
    return refusals[entry->state];
}

static bool joins_open_reads(const via_batch *batch, uint32_t index, via_state state)
{
    const via_entry *entry = batch->entries[index];
    return batch->intents[index] == VIA_READ_SHARED && entry->open_reads != 0 &&
           entry->state == state;
}

static via_shared_read *find_open_read(const via_entry *entry, uint64_t executor)
{
    for (uint32_t i = 0; i < entry->readers.count; i++) {
        via_shared_read *reader = &entry->readers.items[i];
        if (reader->end.value == 0 && reader->executor == executor)
            return reader;
    }
    return NULL;
}

bool via_ledger_is_mapped_on(const via_entry *entry, uint64_t stream)
{
    return entry->state == VIA_STATE_MAPPED &&
           (entry->open_reads != 0 ? find_open_read(entry, stream) != NULL
                                   : entry->mapper == stream);
}

static via_status may_map(const via_batch *batch, uint32_t index, uint64_t stream)
{
    (void)stream;
    const via_entry *entry = batch->entries[index];
    if (entry->role == VIA_ROLE_SLOT && !batch->by_ring)
        return VIA_ERROR_RING_SLOT;
    if (joins_open_reads(batch, index, VIA_STATE_MAPPED))
        return VIA_OK;
    return entry->state == VIA_STATE_MAPPED ? VIA_ERROR_ALREADY_MAPPED : must_be_idle(entry);
}

static via_status may_unmap(const via_batch *batch, uint32_t index, uint64_t stream)
{
    const via_entry *entry = batch->entries[index];
    if (entry->role == VIA_ROLE_SLOT && !batch->by_ring)
        return VIA_ERROR_RING_SLOT;
    if (entry->state != VIA_STATE_MAPPED)
        return VIA_ERROR_NOT_MAPPED;
    return entry->open_reads == 0 || find_open_read(entry, stream) ? VIA_OK
                                                                   : VIA_ERROR_INVALID_STREAM;
}

static via_status may_begin(const via_batch *batch, uint32_t index, uint64_t queue)
{
    (void)queue;
    const via_entry *entry = batch->entries[index];
    if (entry->role == VIA_ROLE_SLOT)
        return VIA_ERROR_RING_SLOT;
    return joins_open_reads(batch, index, VIA_STATE_IN_GRAPHICS) ? VIA_OK : must_be_idle(entry);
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

static void start_plan(uint64_t executor, via_plan *plan)
{
    plan->executor = executor;
    plan->end = plan->internal_end = (via_sync_point){0};
    plan->signal = plan->crowded = plan->follows_own = false;
    plan->refused = plan->waits.count = plan->forwarded.count = 0;
}

static via_status check_batch(const via_batch *batch, entry_rule rule, via_plan *plan)
{
    via_status status = VIA_OK;
    uint32_t checked = 0;

    for (; checked < batch->count && status == VIA_OK; checked++) {
        via_entry *entry = batch->entries[checked];
        status =
            entry->in_batch ? VIA_ERROR_DUPLICATE_RESOURCE : rule(batch, checked, plan->executor);
        entry->in_batch = true;
        plan->refused = checked;
    }

    for (uint32_t i = 0; i < checked; i++)
        batch->entries[i]->in_batch = false;
    return status;
}

/* An executor needs no wait for its own work. */
static void depend_on(const via_ledger *ledger, via_side side, via_sync_point sync_point,
                      via_plan *plan)
{
    via_timeline_kind kind = side == VIA_SIDE_COMPUTE ? VIA_TIMELINE_STREAM : VIA_TIMELINE_QUEUE;
    if (via_ledger_holds(ledger, sync_point.timeline, kind, plan->executor))
        plan->follows_own = true;
    else
        via_sync_list_add(&plan->waits, ledger, sync_point);
}

static void depend_on_entry(const via_ledger *ledger, via_side side, const via_entry *entry,
                            bool shared, via_plan *plan)
{
    depend_on(ledger, side, entry->last, plan);
    for (uint32_t i = 0; i < entry->readers.count; i++) {
        via_sync_point end = entry->readers.items[i].end;
        if (!shared || via_timeline_side(end.timeline) != side)
            depend_on(ledger, side, end, plan);
    }
}

/* A stream that takes over a timeline waits for its last value, so the values keep rising in
 * execution order. */
static void plan_stream_end(const via_ledger *ledger, bool signal, via_plan *plan)
{
    via_timeline_request request = {VIA_TIMELINE_STREAM, plan->executor, signal, NULL};
    uint32_t timeline = via_ledger_choose(ledger, &request, &plan->crowded);
    depend_on(ledger, VIA_SIDE_COMPUTE, via_ledger_latest(ledger, timeline), plan);
    plan->end = via_ledger_next(ledger, timeline);
    plan->signal = signal && via_ledger_may_signal(ledger, timeline, &request);
}

static void note_access(via_entry *entry, via_side side, via_intent intent)
{
    entry->stale[side] = entry->mirrored = false;
    if (via_intent_writes(intent))
        entry->stale[side == VIA_SIDE_COMPUTE ? VIA_SIDE_GRAPHICS : VIA_SIDE_COMPUTE] = true;
}

/* `end` comes after every access that has ended. Open reads stay. */
static void replace_accesses(via_entry *entry, via_sync_point end)
{
    uint32_t kept = 0;
    for (uint32_t i = 0; i < entry->readers.count; i++) {
        if (entry->readers.items[i].end.value == 0)
            entry->readers.items[kept++] = entry->readers.items[i];
    }
    entry->readers.count = kept;
    entry->last = end;
}

void via_ledger_add_reader(const via_ledger *ledger, via_readers *readers, via_sync_point end)
{
    uint32_t kept = 0;
    for (uint32_t i = 0; i < readers->count; i++) {
        via_sync_point other = readers->items[i].end;
        if (other.value == 0 ||
            (other.timeline != end.timeline && !via_ledger_reached(ledger, other)))
            readers->items[kept++] = readers->items[i];
    }
    readers->items[kept] = (via_shared_read){.end = end};
    readers->count = kept + 1;
}

static void open_access(via_entry *entry, via_state state, via_intent intent, uint64_t executor)
{
    entry->state = state;
    if (intent != VIA_READ_SHARED)
        return;
    entry->readers.items[entry->readers.count++] = (via_shared_read){.executor = executor};
    entry->open_reads++;
}

static void close_access(via_entry *entry, uint64_t executor)
{
    via_shared_read *reader = find_open_read(entry, executor);
    if (reader) {
        *reader = entry->readers.items[--entry->readers.count];
        entry->open_reads--;
    }
    if (entry->open_reads == 0)
        entry->state = VIA_STATE_IDLE;
}

/* The first of some shared maps may copy the contents, or have the driver map them. That is an
 * exclusive access, which the others wait for. */
static bool prepares_shared_reads(const via_ledger *ledger, const via_batch *batch, uint32_t index)
{
    const via_entry *entry = batch->entries[index];
    return batch->intents[index] == VIA_READ_SHARED && entry->open_reads == 0 &&
           (ledger->driver_maps ||
            via_ledger_stream_copies(ledger, entry, VIA_SIDE_COMPUTE, VIA_READ_SHARED));
}

via_status via_ledger_plan_map(const via_ledger *ledger, const via_batch *batch, uint64_t stream,
                               via_plan *plan)
{
    start_plan(stream, plan);
    VIA_TRY(check_batch(batch, may_map, plan));

    bool needs_end = false;
    for (uint32_t i = 0; i < batch->count; i++) {
        bool prepares = prepares_shared_reads(ledger, batch, i);
        depend_on_entry(ledger, VIA_SIDE_COMPUTE, batch->entries[i],
                        batch->intents[i] == VIA_READ_SHARED && !prepares, plan);
        needs_end |= prepares;
    }
    if (needs_end)
        plan_stream_end(ledger, false, plan);
    return VIA_OK;
}

void via_ledger_map(via_ledger *ledger, const via_batch *batch, const via_plan *plan)
{
    if (plan->end.value != 0)
        via_ledger_advance(ledger, plan->executor, plan->end, false);

    for (uint32_t i = 0; i < batch->count; i++) {
        via_entry *entry = batch->entries[i];
        if (prepares_shared_reads(ledger, batch, i))
            replace_accesses(entry, plan->end);
        open_access(entry, VIA_STATE_MAPPED, batch->intents[i], plan->executor);
        entry->mapper = plan->executor;
        note_access(entry, VIA_SIDE_COMPUTE, batch->intents[i]);
    }
}

/* The driver's unmap must come after every shared read, so the last one waits for the others. */
static bool ends_shared_reads(const via_ledger *ledger, const via_entry *entry)
{
    return ledger->driver_maps && entry->open_reads == 1;
}

/* An unmap cannot know whether graphics comes next, so it always signals. A signal that another
 * stream made later would wait behind that stream's other work. */
via_status via_ledger_plan_unmap(const via_ledger *ledger, const via_batch *batch, uint64_t stream,
                                 via_plan *plan)
{
    start_plan(stream, plan);
    VIA_TRY(check_batch(batch, may_unmap, plan));

    for (uint32_t i = 0; i < batch->count; i++) {
        if (ends_shared_reads(ledger, batch->entries[i]))
            depend_on_entry(ledger, VIA_SIDE_COMPUTE, batch->entries[i], false, plan);
    }
    bool wanted = batch->count != 0 && !batch->host_waits;
    plan_stream_end(ledger, wanted && via_ledger_has_semaphore(ledger, VIA_TIMELINE_STREAM), plan);
    return VIA_OK;
}

void via_ledger_unmap(via_ledger *ledger, const via_batch *batch, const via_plan *plan)
{
    via_ledger_advance(ledger, plan->executor, plan->end, plan->signal);

    for (uint32_t i = 0; i < batch->count; i++) {
        via_entry *entry = batch->entries[i];
        bool exclusive = entry->open_reads == 0 || ends_shared_reads(ledger, entry);
        via_timeline *earlier = &ledger->timelines[entry->last.timeline];
        earlier->superseded |= exclusive && earlier->unconsumed == entry->last.value;
        close_access(entry, plan->executor);
        if (exclusive)
            replace_accesses(entry, plan->end);
        else
            via_ledger_add_reader(ledger, &entry->readers, plan->end);
    }
}

static bool queue_can_wait_for(const via_ledger *ledger, uint64_t queue, via_sync_point sync_point)
{
    const via_timeline *timeline = &ledger->timelines[sync_point.timeline];
    if (!via_ledger_is_binary(ledger))
        return sync_point.value <= timeline->signalled;

    /* Were a queue to consume another queue's signal, streams would have no event to wait for. */
    return via_timeline_kind_of(sync_point.timeline) == VIA_TIMELINE_STREAM &&
           timeline->unconsumed == sync_point.value && !timeline->open &&
           via_ledger_may_consume(ledger, sync_point.timeline, queue);
}

/* Leaves the queue room for two more waits: its timeline's last value, and the internal stream. */
static void forward_waits(const via_ledger *ledger, via_plan *plan)
{
    uint32_t kept = 0;
    for (uint32_t i = 0; i < plan->waits.count; i++) {
        via_sync_point wait = plan->waits.items[i];
        if (kept < VIA_MOST_USE_WAITS - 2 && queue_can_wait_for(ledger, plan->executor, wait))
            plan->waits.items[kept++] = wait;
        else
            via_sync_list_add(&plan->forwarded, ledger, wait);
    }
    plan->waits.count = kept;
}

static via_status plan_use_end(const via_ledger *ledger, bool copies, via_plan *plan)
{
    via_timeline_request request = {VIA_TIMELINE_QUEUE, plan->executor, true, &plan->waits};
    uint32_t timeline = via_ledger_choose(ledger, &request, &plan->crowded);
    if (timeline == VIA_NO_TIMELINE)
        return VIA_ERROR_LIMIT;
    plan->end = via_ledger_next(ledger, timeline);
    plan->signal = true;

    /* The internal stream's wait for the last use on this timeline frees both binary semaphores:
     * the queue's, and the internal stream's own, which that use may have waited for. */
    via_sync_point previous = via_ledger_latest(ledger, timeline);
    if (via_ledger_is_binary(ledger)) {
        if (copies || plan->forwarded.count != 0 ||
            !via_ledger_may_signal(ledger, timeline, &request))
            via_sync_list_add(&plan->forwarded, ledger, previous);
    } else if (!via_ledger_holds(ledger, timeline, VIA_TIMELINE_QUEUE, plan->executor)) {
        via_sync_list_add(&plan->waits, ledger, previous);
    }

    if (copies || plan->forwarded.count != 0) {
        plan->internal_end = via_ledger_next(ledger, via_timeline_internal_of(timeline));
        via_sync_list_add(&plan->waits, ledger, plan->internal_end);
    }
    if (via_ledger_is_binary(ledger))
        via_ledger_add_unwanted(ledger, plan->executor, &plan->waits);
    return VIA_OK;
}

via_status via_ledger_plan_begin(const via_ledger *ledger, const via_batch *batch, uint64_t queue,
                                 via_plan *plan)
{
    start_plan(queue, plan);
    VIA_TRY(check_batch(batch, may_begin, plan));

    bool copies = false;
    for (uint32_t i = 0; i < batch->count; i++) {
        const via_entry *entry = batch->entries[i];
        via_intent intent = batch->intents[i];
        bool copied = via_ledger_stream_copies(ledger, entry, VIA_SIDE_GRAPHICS, intent);
        if (copied)
            via_ledger_list_unfinished(ledger, entry, &plan->forwarded);
        else
            depend_on_entry(ledger, VIA_SIDE_GRAPHICS, entry, intent == VIA_READ_SHARED, plan);
        copies |= copied;
    }

    if (!via_ledger_is_implicit(ledger))
        forward_waits(ledger, plan);
    return plan_use_end(ledger, copies, plan);
}

/* An open use holds its own timeline, and the streams' binary signals that it is to consume. */
static void set_open(via_ledger *ledger, const via_plan *plan, bool open)
{
    ledger->count = VIA_MAX(ledger->count, plan->end.timeline + 1);
    ledger->timelines[plan->end.timeline].open = open;
    for (uint32_t i = 0; via_ledger_is_binary(ledger) && i < plan->waits.count; i++)
        ledger->timelines[plan->waits.items[i].timeline].open = open;
}

void via_ledger_begin(via_ledger *ledger, const via_batch *batch, const via_plan *plan)
{
    set_open(ledger, plan, true);
    if (plan->internal_end.value != 0)
        via_ledger_advance(ledger, VIA_INTERNAL_EXECUTOR, plan->internal_end, true);

    for (uint32_t i = 0; i < batch->count; i++) {
        /* The internal stream's copy is queued, and stands even if the use is cancelled. */
        via_entry *entry = batch->entries[i];
        if (via_ledger_stream_copies(ledger, entry, VIA_SIDE_GRAPHICS, batch->intents[i])) {
            replace_accesses(entry, plan->internal_end);
            entry->mirrored = true;
        }
        open_access(entry, VIA_STATE_IN_GRAPHICS, batch->intents[i], plan->executor);
    }
}

void via_ledger_commit(via_ledger *ledger, const via_batch *batch, const via_plan *plan)
{
    set_open(ledger, plan, false);
    via_ledger_advance(ledger, plan->executor, plan->end, true);
    if (via_ledger_is_implicit(ledger))
        via_ledger_observe(ledger, plan->end);

    for (uint32_t i = 0; via_ledger_is_binary(ledger) && i < plan->waits.count; i++) {
        via_timeline *consumed = &ledger->timelines[plan->waits.items[i].timeline];
        consumed->unconsumed = 0;
        consumed->consumer = plan->executor;
        consumed->consumed_by = plan->end;
    }

    for (uint32_t i = 0; i < batch->count; i++) {
        via_entry *entry = batch->entries[i];
        bool shared = batch->intents[i] == VIA_READ_SHARED;
        close_access(entry, plan->executor);
        note_access(entry, VIA_SIDE_GRAPHICS, batch->intents[i]);
        if (!shared || !via_ledger_is_staged(ledger))
            entry->last_use = plan->end;

        if (via_ledger_is_implicit(ledger))
            continue;
        if (shared)
            via_ledger_add_reader(ledger, &entry->readers, plan->end);
        else
            replace_accesses(entry, plan->end);
    }
}

void via_ledger_cancel(via_ledger *ledger, const via_batch *batch, const via_plan *plan)
{
    set_open(ledger, plan, false);
    if (plan->internal_end.value != 0)
        ledger->timelines[plan->end.timeline].cancelled = plan->internal_end;
    for (uint32_t i = 0; i < batch->count; i++)
        close_access(batch->entries[i], plan->executor);
}

void via_ledger_plan_follow(const via_ledger *ledger, const via_readers *readers, uint64_t stream,
                            via_plan *plan)
{
    start_plan(stream, plan);
    depend_on_entry(ledger, VIA_SIDE_COMPUTE, &(via_entry){.readers = *readers}, false, plan);
}

void via_ledger_create(via_ledger *ledger, via_entry *entry)
{
    *entry = (via_entry){.last = via_ledger_next(ledger, VIA_ZEROING_TIMELINE)};
    note_access(entry, VIA_SIDE_COMPUTE, VIA_DISCARD);
    via_ledger_advance(ledger, VIA_INTERNAL_EXECUTOR, entry->last, false);
}

void via_ledger_adopt(via_entry *entry, via_side side)
{
    *entry = (via_entry){0};
    note_access(entry, side, VIA_DISCARD);
}

bool via_ledger_needs_copy(const via_ledger *ledger, const via_entry *entry, via_side side,
                           via_intent intent)
{
    return via_ledger_is_staged(ledger) && entry->stale[side] && intent != VIA_DISCARD;
}

bool via_ledger_stream_copies(const via_ledger *ledger, const via_entry *entry, via_side side,
                              via_intent intent)
{
    return via_ledger_keeps_copies(ledger) && entry->stale[side] && intent != VIA_DISCARD &&
           !entry->mirrored;
}

via_sync_point via_ledger_unfinished(const via_ledger *ledger, const via_entry *entry)
{
    for (uint32_t i = 0; i < entry->readers.count; i++) {
        if (!via_ledger_reached(ledger, entry->readers.items[i].end))
            return entry->readers.items[i].end;
    }
    return via_ledger_reached(ledger, entry->last) ? (via_sync_point){0} : entry->last;
}

void via_ledger_list_readers(const via_ledger *ledger, const via_readers *readers,
                             via_sync_list *list)
{
    for (uint32_t i = 0; i < readers->count; i++)
        via_sync_list_add(list, ledger, readers->items[i].end);
}

void via_ledger_list_unfinished(const via_ledger *ledger, const via_entry *entry,
                                via_sync_list *list)
{
    via_sync_list_add(list, ledger, entry->last);
    via_ledger_list_readers(ledger, &entry->readers, list);
}
