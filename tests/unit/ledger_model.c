#include "tests/unit/ledger_model.h"

#include "tests/unit/unit.h"

#define ZEROING_STREAM 0U

typedef struct made_sync_point {
    model_clock clock;
    model_clock event; /* what a stream waits for; of a binary signal, only once it is consumed */
    bool signalled;
    uint32_t resources; /* a bit for each whose access ends here */
    uint32_t shared;    /* those of them that others may read meanwhile */
} made_sync_point;

/* A search that backtracks overwrites only the sync points that it has abandoned. */
static made_sync_point history[VIA_TIMELINES][MODEL_MOST_CALLS + MODEL_RESOURCES + 1];

static made_sync_point *made(via_sync_point sync_point)
{
    return &history[sync_point.timeline][sync_point.value];
}

static uint32_t internal_stream(uint32_t queue_timeline)
{
    uint32_t index = via_timeline_index(queue_timeline);
    require(index < VIA_TIMELINES_OF_A_KIND, "timeline %u has no internal stream", queue_timeline);
    return 1 + MODEL_STREAMS + MODEL_QUEUES + index;
}

static void merge(model_clock *into, const model_clock *from)
{
    for (size_t i = 0; i < MODEL_EXECUTORS; i++)
        into->steps[i] = VIA_MAX(into->steps[i], from->steps[i]);
}

static const model_clock *step(model *model, uint32_t executor)
{
    model->clocks[executor].steps[executor]++;
    return &model->clocks[executor];
}

static void require_after(const model *model, uint32_t executor, const model_clock *earlier)
{
    for (size_t i = 0; i < MODEL_EXECUTORS; i++)
        require(VIA_MAX(model->clocks[executor].steps[i], model->finished.steps[i]) >=
                    earlier->steps[i],
                "executor %u can overtake executor %zu", executor, i);
}

static void wait_for_semaphore(model *model, uint32_t executor, via_sync_point sync_point)
{
    /* A binary wait that starts before the last one has ended can take that one's signal. */
    model_binary_semaphore *semaphore = &model->semaphores[sync_point.timeline];
    require_after(model, executor, &semaphore->last_wait);

    require(made(sync_point)->signalled, "a wait for a semaphore that is not signalled");
    merge(&model->clocks[executor], &made(sync_point)->clock);
    if (!via_ledger_is_binary(&model->ledger))
        return;

    require(semaphore->signalled == sync_point.value, "a binary signal has two waits");
    *semaphore = (model_binary_semaphore){.last_wait = *step(model, executor)};
}

static bool is_unconsumed(const model *model, via_sync_point sync_point)
{
    return via_timeline_side(sync_point.timeline) == VIA_SIDE_GRAPHICS &&
           model->ledger.timelines[sync_point.timeline].unconsumed == sync_point.value;
}

static void consume(model *model, uint32_t stream, via_sync_point sync_point)
{
    uint64_t executor = stream <= MODEL_STREAMS ? stream : VIA_INTERNAL_EXECUTOR;
    if (!via_ledger_may_consume(&model->ledger, sync_point.timeline, executor))
        merge(&model->clocks[stream],
              &made(model->ledger.timelines[sync_point.timeline].consumed_by)->event);
    wait_for_semaphore(model, stream, sync_point);
    made(sync_point)->event = model->clocks[stream];
    via_ledger_consume(&model->ledger, sync_point.timeline, executor);
}

static void order_stream(model *model, uint32_t stream, const via_sync_list *waits)
{
    for (uint32_t i = 0; i < waits->count; i++) {
        via_sync_point wait = waits->items[i];
        require(wait.value <= model->sync_points[wait.timeline], "a wait precedes its signal");
        if (is_unconsumed(model, wait))
            consume(model, stream, wait);
        else
            merge(&model->clocks[stream], &made(wait)->event);
    }
}

static void signal_binary(model *model, uint32_t executor, via_sync_point sync_point)
{
    model_binary_semaphore *semaphore = &model->semaphores[sync_point.timeline];
    require(semaphore->signalled == 0, "a binary semaphore is signalled twice");
    require_after(model, executor, &semaphore->last_wait);
    semaphore->signalled = sync_point.value;
}

static void make_sync_point(model *model, uint32_t executor, via_sync_point sync_point,
                            bool signalled, uint32_t resources, uint32_t shared)
{
    assert_int_equal(sync_point.value, ++model->sync_points[sync_point.timeline]);
    if (sync_point.value > 1)
        require_after(model, executor, &history[sync_point.timeline][sync_point.value - 1].clock);
    if (signalled && via_ledger_is_binary(&model->ledger))
        signal_binary(model, executor, sync_point);

    const model_clock *clock = step(model, executor);
    *made(sync_point) = (made_sync_point){*clock, *clock, signalled, resources, shared};
}

void model_start(model *model, model_transport transport)
{
    static const via_sync_strategy strategies[] = {
        [MODEL_TIMELINES] = VIA_SYNC_TIMELINE, [MODEL_STAGED] = VIA_SYNC_STAGED_TIMELINE,
        [MODEL_BINARY] = VIA_SYNC_BINARY,      [MODEL_REGISTERED] = VIA_SYNC_IMPLICIT,
        [MODEL_PEER] = VIA_SYNC_TIMELINE,      [MODEL_PEER_BINARY] = VIA_SYNC_BINARY,
    };
    *model = (struct model){.ledger.strategy = strategies[transport],
                            .ledger.driver_maps = transport == MODEL_REGISTERED,
                            .ledger.peer = transport >= MODEL_PEER};
    for (uint32_t i = 0; i < MODEL_RESOURCES; i++) {
        make_sync_point(model, ZEROING_STREAM,
                        via_ledger_next(&model->ledger, VIA_ZEROING_TIMELINE), false, 1U << i, 0);
        via_ledger_create(&model->ledger, &model->entries[i]);
        model->resources[i].last_exclusive = model->clocks[ZEROING_STREAM];
        model->resources[i].current[VIA_SIDE_COMPUTE] = true;
    }
}

static via_status expected_for(const model_resource *resource, const model_call *call,
                               uint32_t executor)
{
    static const via_status rules[][3] = {
        [MODEL_MAP] = {VIA_OK, VIA_ERROR_ALREADY_MAPPED, VIA_ERROR_IN_GRAPHICS},
        [MODEL_UNMAP] = {VIA_ERROR_NOT_MAPPED, VIA_OK, VIA_ERROR_NOT_MAPPED},
        [MODEL_BEGIN] = {VIA_OK, VIA_ERROR_STILL_MAPPED, VIA_ERROR_IN_GRAPHICS},
    };
    via_state own = call->verb == MODEL_BEGIN ? VIA_STATE_IN_GRAPHICS : VIA_STATE_MAPPED;
    if (resource->open_reads == 0 || resource->state != own)
        return rules[call->verb][resource->state];
    if (call->verb == MODEL_UNMAP)
        return resource->shared_maps[executor] ? VIA_OK : VIA_ERROR_INVALID_STREAM;
    return call->intent == VIA_READ_SHARED ? VIA_OK : rules[call->verb][own];
}

static via_status expected_status(const model *model, const model_call *call, uint32_t executor)
{
    for (uint32_t i = 0; i < call->count; i++) {
        for (uint32_t earlier = 0; earlier < i; earlier++) {
            if (call->resources[earlier] == call->resources[i])
                return VIA_ERROR_DUPLICATE_RESOURCE;
        }
        VIA_TRY(expected_for(&model->resources[call->resources[i]], call, executor));
    }

    bool full = call->verb == MODEL_BEGIN;
    for (size_t i = 0; i < VIA_COUNT(model->uses); i++)
        full &= model->uses[i].open;
    return full ? VIA_ERROR_LIMIT : VIA_OK;
}

static const via_batch *batch_of(model *model, const model_call *call)
{
    static via_batch batch;
    batch.count = call->count;
    for (uint32_t i = 0; i < call->count; i++) {
        batch.entries[i] = &model->entries[call->resources[i]];
        batch.intents[i] = call->intent;
    }
    return &batch;
}

static uint32_t bits_of(const model_call *call)
{
    uint32_t bits = 0;
    for (uint32_t i = 0; i < call->count; i++)
        bits |= 1U << call->resources[i];
    return bits;
}

/* Until the timelines run out, a wait is for an access that this one may not overlap. Or it only
 * frees a binary semaphore, whose signal has been made or precedes an earlier wait in the list. */
static void require_related(const model *model, const via_plan *plan, const via_sync_list *waits,
                            via_side side, uint32_t resources, uint32_t shared)
{
    model_clock passed = model->finished;
    for (uint32_t i = 0; i < waits->count && !plan->crowded; i++) {
        via_sync_point wait = waits->items[i];
        bool for_the_use = side == VIA_SIDE_GRAPHICS && (wait.timeline == plan->end.timeline ||
                                                         wait.timeline == plan->end.timeline + 1);
        uint32_t overlap = via_timeline_side(wait.timeline) == side ? shared : 0;
        model_clock before = passed;
        merge(&passed, &made(wait)->clock);
        bool frees =
            via_ledger_is_binary(&model->ledger) && memcmp(&before, &passed, sizeof passed) == 0;
        require(for_the_use || frees ||
                    (made(wait)->resources & resources & ~(made(wait)->shared & overlap)),
                "a wait for unrelated work");
    }
}

static void require_turn(const model *model, uint32_t executor, const model_resource *resource,
                         via_side side, bool shared)
{
    require_after(model, executor, &resource->last_exclusive);
    require_after(model, executor, &resource->reads[!side]);
    if (!shared)
        require_after(model, executor, &resource->reads[side]);
}

/* The ledger must ask for a copy exactly when the side's contents are old and wanted. */
static bool touch(model *model, uint32_t index, via_side side, via_intent intent)
{
    bool *current = model->resources[index].current;
    bool copied =
        via_ledger_keeps_copies(&model->ledger) && !current[side] && intent != VIA_DISCARD;
    assert_int_equal(via_ledger_needs_copy(&model->ledger, &model->entries[index], side, intent),
                     copied && !model->ledger.peer);
    require(!copied || side == VIA_SIDE_COMPUTE || model->resources[index].mirrored,
            "graphics uploads an old mirror");
    model->resources[index].mirrored &= intent == VIA_READ || intent == VIA_READ_SHARED;
    current[side] = true;
    current[!side] &= intent == VIA_READ || intent == VIA_READ_SHARED;
    return copied && (side == VIA_SIDE_COMPUTE || !model->ledger.peer);
}

static void map(model *model, const model_call *call, uint32_t stream, const via_plan *plan)
{
    bool shared = call->intent == VIA_READ_SHARED;
    uint32_t prepared = 0; /* by a copy or by the driver, for shared reads */
    order_stream(model, stream, &plan->waits);

    for (uint32_t i = 0; i < call->count; i++) {
        model_resource *resource = &model->resources[call->resources[i]];
        bool writes = touch(model, call->resources[i], VIA_SIDE_COMPUTE, call->intent) ||
                      (model->ledger.driver_maps && resource->open_reads == 0);
        require_turn(model, stream, resource, VIA_SIDE_COMPUTE, shared && !writes);
        if (shared && writes) {
            resource->last_exclusive = *step(model, stream);
            prepared |= 1U << call->resources[i];
        }

        resource->state = VIA_STATE_MAPPED;
        resource->mapper = stream;
        resource->open_reads += shared;
        if (shared)
            resource->shared_maps[stream]++;
    }

    require_related(model, plan, &plan->waits, VIA_SIDE_COMPUTE, bits_of(call),
                    shared ? bits_of(call) & ~prepared : 0);
    if (plan->end.value != 0)
        make_sync_point(model, stream, plan->end, false, prepared, 0);
    via_ledger_map(&model->ledger, batch_of(model, call), plan);
}

static void unmap(model *model, const model_call *call, uint32_t stream, const via_plan *plan)
{
    uint32_t shared = 0;
    require_related(model, plan, &plan->waits, VIA_SIDE_COMPUTE, bits_of(call), 0);
    order_stream(model, stream, &plan->waits);
    for (uint32_t i = 0; i < call->count; i++) {
        const model_resource *resource = &model->resources[call->resources[i]];
        if (resource->open_reads == 0)
            merge(&model->clocks[stream], &model->clocks[resource->mapper]);
        else if (model->ledger.driver_maps && resource->open_reads == 1)
            require_turn(model, stream, resource, VIA_SIDE_COMPUTE, false);
        else
            shared |= 1U << call->resources[i];
    }

    assert_true(plan->signal ==
                    (model->ledger.strategy == VIA_SYNC_TIMELINE && !model->ledger.peer) ||
                via_ledger_is_binary(&model->ledger));
    make_sync_point(model, stream, plan->end, plan->signal, bits_of(call), shared);
    for (uint32_t i = 0; i < call->count; i++) {
        model_resource *resource = &model->resources[call->resources[i]];
        merge(shared >> call->resources[i] & 1 ? &resource->reads[VIA_SIDE_COMPUTE]
                                               : &resource->last_exclusive,
              &model->clocks[stream]);
        if (resource->open_reads != 0) {
            resource->open_reads--;
            resource->shared_maps[stream]--;
        }
        if (resource->open_reads == 0)
            resource->state = VIA_STATE_IDLE;
    }
    via_ledger_unmap(&model->ledger, batch_of(model, call), plan);
}

static void begin(model *model, const model_call *call, const via_plan *plan)
{
    uint32_t shared = call->intent == VIA_READ_SHARED ? bits_of(call) : 0;
    uint32_t stream = internal_stream(plan->end.timeline);
    require_related(model, plan, &plan->waits, VIA_SIDE_GRAPHICS, bits_of(call), shared);
    require_related(model, plan, &plan->forwarded, VIA_SIDE_GRAPHICS, bits_of(call), shared);
    assert_true(plan->waits.count <= VIA_MOST_USE_WAITS || via_ledger_is_implicit(&model->ledger));
    order_stream(model, stream, &plan->forwarded);

    uint32_t copied = 0;
    for (uint32_t i = 0; i < call->count; i++) {
        model_resource *resource = &model->resources[call->resources[i]];
        if (via_ledger_stream_copies(&model->ledger, &model->entries[call->resources[i]],
                                     VIA_SIDE_GRAPHICS, call->intent)) {
            resource->mirrored = true;
            require_turn(model, stream, resource, VIA_SIDE_COMPUTE, false);
            resource->last_exclusive = *step(model, stream);
            copied |= 1U << call->resources[i];
        }
        resource->state = VIA_STATE_IN_GRAPHICS;
        resource->open_reads += shared != 0;
    }

    if (plan->internal_end.value != 0) {
        make_sync_point(model, stream, plan->internal_end, true, copied, 0);
        model->internal_signals++;
    }
    for (uint32_t i = 0; i < plan->waits.count; i++)
        require(plan->waits.items[i].value <= model->sync_points[plan->waits.items[i].timeline],
                "a wait precedes its signal");

    model_use *use = &model->uses[via_timeline_index(plan->end.timeline)];
    assert_false(use->open);
    *use = (model_use){true, *call, *plan};
    via_ledger_begin(&model->ledger, batch_of(model, call), plan);
}

/* A queue does its waiting when the use is submitted. */
static void submit(model *model, const model_call *use, const via_plan *plan)
{
    uint32_t queue = (uint32_t)plan->executor;
    bool shared = use->intent == VIA_READ_SHARED;
    bool implicit = via_ledger_is_implicit(&model->ledger);
    for (uint32_t i = 0; i < plan->waits.count; i++) {
        if (implicit)
            merge(&model->clocks[queue], &made(plan->waits.items[i])->clock);
        else
            wait_for_semaphore(model, queue, plan->waits.items[i]);
    }
    for (uint32_t i = 0; i < use->count; i++)
        require_turn(model, queue, &model->resources[use->resources[i]], VIA_SIDE_GRAPHICS, shared);

    make_sync_point(model, queue, plan->end, true, bits_of(use), shared ? bits_of(use) : 0);
    if (implicit)
        merge(&model->finished, &model->clocks[queue]);
    for (uint32_t i = 0; i < use->count; i++) {
        model_resource *resource = &model->resources[use->resources[i]];
        (void)touch(model, use->resources[i], VIA_SIDE_GRAPHICS, use->intent);
        merge(shared ? &resource->reads[VIA_SIDE_GRAPHICS] : &resource->last_exclusive,
              &model->clocks[queue]);
    }
}

/* Of several uses that share the resource, the executor chooses the first or the last. */
static model_use *find_use(model *model, const model_call *call)
{
    model_use *found = NULL;
    for (size_t i = 0; i < VIA_COUNT(model->uses); i++) {
        model_use *use = &model->uses[i];
        if (use->open && (bits_of(&use->call) >> call->resources[0] & 1) &&
            (!found || call->executor % 2))
            found = use;
    }
    return found;
}

static bool end_use(model *model, const model_call *call)
{
    model_use *use = find_use(model, call);
    if (!use)
        return false;

    if (call->verb == MODEL_COMMIT) {
        submit(model, &use->call, &use->plan);
        via_ledger_commit(&model->ledger, batch_of(model, &use->call), &use->plan);
    } else {
        via_ledger_cancel(&model->ledger, batch_of(model, &use->call), &use->plan);
    }

    for (uint32_t i = 0; i < use->call.count; i++) {
        model_resource *resource = &model->resources[use->call.resources[i]];
        resource->open_reads -= resource->open_reads != 0;
        if (resource->open_reads == 0)
            resource->state = VIA_STATE_IDLE;
    }
    use->open = false;
    return true;
}

static void await(model *model, via_sync_point sync_point)
{
    if (is_unconsumed(model, sync_point))
        consume(model, internal_stream(sync_point.timeline), sync_point);
    merge(&model->finished, &made(sync_point)->event);
    via_ledger_observe(&model->ledger, sync_point);
}

/* The model has so few timelines that binary semaphores often leave none free. Then everything on
 * them finishes. */
static void free_timelines(model *model)
{
    via_ledger *ledger = &model->ledger;
    for (uint32_t index = VIA_TIMELINE_QUEUE; index < ledger->count; index += VIA_TIMELINE_KINDS) {
        via_sync_point signal = via_ledger_latest(ledger, via_timeline_internal_of(index));
        if (via_ledger_needs_drain(ledger, index)) {
            wait_for_semaphore(model, internal_stream(index), signal);
            make_sync_point(model, internal_stream(index), via_ledger_next(ledger, signal.timeline),
                            false, 0, 0);
            via_ledger_drain(ledger, index);
            await(model, ledger->timelines[index].cancelled);
        }
        if (!via_ledger_reached(ledger, via_ledger_latest(ledger, index)))
            await(model, via_ledger_latest(ledger, index));
    }
}

static bool finish(model *model, const model_call *call)
{
    const via_entry *entry = &model->entries[call->resources[0]];
    if (via_ledger_finished(&model->ledger, entry))
        return false;

    while (!via_ledger_finished(&model->ledger, entry))
        await(model, via_ledger_unfinished(&model->ledger, entry));

    /* The zeroing stream waits for nothing, so it follows only what has finished, and itself. */
    require_turn(model, ZEROING_STREAM, &model->resources[call->resources[0]], VIA_SIDE_COMPUTE,
                 false);
    return true;
}

static bool hand_over(model *model, const model_call *call)
{
    if (call->verb > MODEL_BEGIN || call->count > VIA_COUNT(call->resources)) {
        fail_msg("the model was given no valid hand-over");
        return false;
    }

    uint32_t executor = 1 + call->executor + (call->verb == MODEL_BEGIN ? MODEL_STREAMS : 0U);
    for (uint32_t i = 0; i < call->count && call->verb != MODEL_UNMAP; i++) {
        if (model->resources[call->resources[i]].open_reads == MODEL_MOST_READS)
            return false;
    }

    via_entry before[MODEL_RESOURCES];
    memcpy(before, model->entries, sizeof before);
    via_plan plan;
    via_status status = (call->verb == MODEL_MAP     ? via_ledger_plan_map
                         : call->verb == MODEL_UNMAP ? via_ledger_plan_unmap
                                                     : via_ledger_plan_begin)(
        &model->ledger, batch_of(model, call), executor, &plan);
    if (status == VIA_ERROR_LIMIT && via_ledger_is_binary(&model->ledger) &&
        expected_status(model, call, executor) == VIA_OK) {
        free_timelines(model);
        status = via_ledger_plan_begin(&model->ledger, batch_of(model, call), executor, &plan);
    }
    assert_int_equal(status, expected_status(model, call, executor));
    assert_memory_equal(before, model->entries, sizeof before);
    if (status != VIA_OK)
        return false;

    if (call->verb == MODEL_MAP)
        map(model, call, executor, &plan);
    else if (call->verb == MODEL_UNMAP)
        unmap(model, call, executor, &plan);
    else
        begin(model, call, &plan);
    return true;
}

bool model_run(model *model, const model_call *call)
{
    static const via_status may_destroy[] = {VIA_OK, VIA_ERROR_STILL_MAPPED, VIA_ERROR_IN_GRAPHICS};
    for (size_t i = 0; i < MODEL_RESOURCES; i++)
        model->entries[i].readers.items = model->resources[i].readers;

    bool applied = call->verb == MODEL_FINISH   ? finish(model, call)
                   : call->verb >= MODEL_COMMIT ? end_use(model, call)
                                                : hand_over(model, call);

    for (size_t i = 0; applied && i < MODEL_RESOURCES; i++)
        assert_int_equal(via_ledger_check_destroy(&model->entries[i], false),
                         may_destroy[model->resources[i].state]);
    return applied;
}
