#include "tests/unit/ledger_model.h"

#include "tests/unit/unit.h"

#define INTERNAL_STREAM 0U

typedef struct made_sync_point {
    model_clock clock;
    bool signalled;
} made_sync_point;

/* A search that backtracks overwrites only the sync points that it has abandoned. */
static made_sync_point history[VIA_TIMELINES][MODEL_MOST_CALLS + MODEL_RESOURCES + 1];

static void merge(model_clock *into, const model_clock *from)
{
    for (size_t i = 0; i < MODEL_EXECUTORS; i++)
        into->steps[i] = VIA_MAX(into->steps[i], from->steps[i]);
}

static void require_after(const model *model, uint32_t executor, const model_clock *earlier)
{
    for (size_t i = 0; i < MODEL_EXECUTORS; i++)
        require(VIA_MAX(model->clocks[executor].steps[i], model->finished.steps[i]) >=
                    earlier->steps[i],
                "executor %u can overtake executor %zu", executor, i);
}

static void wait_for(model *model, uint32_t executor, const uint64_t *values, uint32_t count)
{
    for (uint32_t timeline = 0; timeline < count; timeline++) {
        if (values[timeline] == 0)
            continue;
        const made_sync_point *sync_point = &history[timeline][values[timeline]];
        require(values[timeline] <= model->sync_points[timeline], "a wait precedes its signal");
        require(executor <= MODEL_STREAMS || sync_point->signalled,
                "a queue waits for a mere event");
        merge(&model->clocks[executor], &sync_point->clock);
    }
}

static void make_sync_point(model *model, uint32_t executor, via_sync_point sync_point,
                            bool signalled)
{
    assert_int_equal(sync_point.value, ++model->sync_points[sync_point.timeline]);
    if (sync_point.value > 1)
        require_after(model, executor, &history[sync_point.timeline][sync_point.value - 1].clock);

    model->clocks[executor].steps[executor]++;
    history[sync_point.timeline][sync_point.value] =
        (made_sync_point){model->clocks[executor], signalled};
}

void model_start(model *model, model_transport transport)
{
    static const via_sync_strategy strategies[] = {
        [MODEL_TIMELINES] = VIA_SYNC_TIMELINE,
        [MODEL_STAGED] = VIA_SYNC_STAGED_TIMELINE,
        [MODEL_BINARY] = VIA_SYNC_BINARY,
    };
    *model = (struct model){.ledger.strategy = strategies[transport]};
    for (size_t i = 0; i < MODEL_RESOURCES; i++) {
        make_sync_point(model, INTERNAL_STREAM, via_ledger_next_internal_sync_point(&model->ledger),
                        false);
        via_ledger_create(&model->ledger, &model->entries[i]);
        model->resources[i].last_access = model->clocks[INTERNAL_STREAM];
        model->resources[i].current[VIA_SIDE_COMPUTE] = true;
    }
}

static via_status expected_status(const model *model, const model_call *call)
{
    static const via_status rules[][3] = {
        [MODEL_MAP] = {VIA_OK, VIA_ERROR_ALREADY_MAPPED, VIA_ERROR_IN_GRAPHICS},
        [MODEL_UNMAP] = {VIA_ERROR_NOT_MAPPED, VIA_OK, VIA_ERROR_NOT_MAPPED},
        [MODEL_BEGIN] = {VIA_OK, VIA_ERROR_STILL_MAPPED, VIA_ERROR_IN_GRAPHICS},
    };

    for (uint32_t i = 0; i < call->count; i++) {
        for (uint32_t earlier = 0; earlier < i; earlier++) {
            if (call->resources[earlier] == call->resources[i])
                return VIA_ERROR_DUPLICATE_RESOURCE;
        }
        via_status status = rules[call->verb][model->resources[call->resources[i]].state];
        if (status != VIA_OK)
            return status;
    }
    bool full = call->verb == MODEL_BEGIN && model->open_uses == VIA_GRAPHICS_TIMELINES;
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

/* The ledger must ask for a copy exactly when the side's contents are old and wanted. */
static void touch(model *model, uint32_t index, via_side side, via_intent intent)
{
    bool *current = model->resources[index].current;
    assert_int_equal(via_ledger_needs_copy(&model->ledger, &model->entries[index], side, intent),
                     via_ledger_is_staged(&model->ledger) && !current[side] &&
                         intent != VIA_DISCARD);
    current[side] = true;
    current[!side] &= intent == VIA_READ;
}

static void map(model *model, const model_call *call, uint32_t stream, const via_plan *plan)
{
    wait_for(model, stream, plan->waits, VIA_TIMELINES);
    for (uint32_t i = 0; i < call->count; i++) {
        model_resource *resource = &model->resources[call->resources[i]];
        require_after(model, stream, &resource->last_access);
        touch(model, call->resources[i], VIA_SIDE_COMPUTE, call->intent);
        resource->state = VIA_STATE_MAPPED;
        resource->holder = stream;
    }
    via_ledger_map(batch_of(model, call), plan);
}

static void unmap(model *model, const model_call *call, uint32_t stream, const via_plan *plan)
{
    assert_false(plan->signal && model->ledger.strategy != VIA_SYNC_TIMELINE);
    wait_for(model, stream, plan->waits, VIA_TIMELINES);
    for (uint32_t i = 0; i < call->count; i++)
        merge(&model->clocks[stream], &model->clocks[model->resources[call->resources[i]].holder]);

    make_sync_point(model, stream, plan->end, plan->signal);
    for (uint32_t i = 0; i < call->count; i++) {
        model->resources[call->resources[i]].state = VIA_STATE_IDLE;
        model->resources[call->resources[i]].last_access = model->clocks[stream];
    }
    via_ledger_unmap(&model->ledger, batch_of(model, call), plan);
}

static void begin(model *model, const model_call *call, const via_plan *plan)
{
    wait_for(model, INTERNAL_STREAM, plan->forwarded, VIA_COMPUTE_TIMELINES);
    if (plan->internal_end.value != 0)
        make_sync_point(model, INTERNAL_STREAM, plan->internal_end, true);
    for (uint32_t timeline = 0; timeline < VIA_TIMELINES; timeline++)
        require(plan->waits[timeline] <= model->sync_points[timeline],
                "a wait precedes its signal");

    for (uint32_t i = 0; i < call->count; i++) {
        model_resource *resource = &model->resources[call->resources[i]];
        if (via_ledger_needs_copy(&model->ledger, &model->entries[call->resources[i]],
                                  VIA_SIDE_GRAPHICS, call->intent)) {
            require_after(model, INTERNAL_STREAM, &resource->last_access);
            resource->last_access = model->clocks[INTERNAL_STREAM];
        }
        resource->state = VIA_STATE_IN_GRAPHICS;
        resource->holder = call->resources[0];
    }

    model->resources[call->resources[0]].use = *call;
    model->resources[call->resources[0]].plan = *plan;
    model->open_uses++;
    via_ledger_begin(&model->ledger, batch_of(model, call), plan);
}

/* A queue does its waiting when the use is submitted. */
static void submit(model *model, const model_call *use, const via_plan *plan)
{
    uint32_t queue = (uint32_t)plan->executor;
    wait_for(model, queue, plan->waits, VIA_TIMELINES);
    for (uint32_t i = 0; i < use->count; i++)
        require_after(model, queue, &model->resources[use->resources[i]].last_access);

    make_sync_point(model, queue, plan->end, true);
    if (via_ledger_is_binary(&model->ledger))
        merge(&model->clocks[INTERNAL_STREAM], &model->clocks[queue]);
    for (uint32_t i = 0; i < use->count; i++) {
        touch(model, use->resources[i], VIA_SIDE_GRAPHICS, use->intent);
        model->resources[use->resources[i]].last_access = model->clocks[queue];
    }
}

static bool end_use(model *model, const model_call *call)
{
    const model_resource *named = &model->resources[call->resources[0]];
    if (named->state != VIA_STATE_IN_GRAPHICS)
        return false;

    const model_resource *first = &model->resources[named->holder];
    if (call->verb == MODEL_COMMIT) {
        submit(model, &first->use, &first->plan);
        via_ledger_commit(&model->ledger, batch_of(model, &first->use), &first->plan);
    } else {
        via_ledger_cancel(&model->ledger, batch_of(model, &first->use), &first->plan);
    }

    for (uint32_t i = 0; i < first->use.count; i++)
        model->resources[first->use.resources[i]].state = VIA_STATE_IDLE;
    model->open_uses--;
    return true;
}

static bool finish(model *model, const model_call *call)
{
    via_sync_point last = model->entries[call->resources[0]].last;
    if (via_ledger_reached(&model->ledger, last))
        return false;

    merge(&model->finished, &history[last.timeline][last.value].clock);
    for (size_t i = 0; i < MODEL_EXECUTORS; i++)
        require(model->finished.steps[i] >=
                    model->resources[call->resources[0]].last_access.steps[i],
                "a resource's mark is reached before its work has ended");
    via_ledger_observe(&model->ledger, last);
    return true;
}

static bool hand_over(model *model, const model_call *call)
{
    uint32_t executor = 1 + call->executor + (call->verb == MODEL_BEGIN ? MODEL_STREAMS : 0U);
    via_entry before[MODEL_RESOURCES];
    memcpy(before, model->entries, sizeof before);

    via_plan plan;
    via_status status = (call->verb == MODEL_MAP     ? via_ledger_plan_map
                         : call->verb == MODEL_UNMAP ? via_ledger_plan_unmap
                                                     : via_ledger_plan_begin)(
        &model->ledger, batch_of(model, call), executor, &plan);
    assert_int_equal(status, expected_status(model, call));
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
    bool applied = call->verb == MODEL_FINISH   ? finish(model, call)
                   : call->verb >= MODEL_COMMIT ? end_use(model, call)
                                                : hand_over(model, call);

    for (size_t i = 0; applied && i < MODEL_RESOURCES; i++)
        assert_int_equal(via_ledger_check_destroy(&model->entries[i], false),
                         may_destroy[model->resources[i].state]);
    return applied;
}
