#include "interop/hand_over/use.h"

#include "interop/bridge/refusal.h"
#include "interop/bridge/timelines.h"
#include "interop/resources/staging.h"

#include <string.h>

static via_status plan_begin(via_bridge *bridge, uint64_t queue, via_plan *plan)
{
    via_status status = via_ledger_plan_begin(&bridge->ledger, &bridge->batch, queue, plan);
    if (status == VIA_ERROR_LIMIT)
        return VIA_FAIL(status, "%d uses are open, which is the limit; commit or cancel one first",
                        VIA_GRAPHICS_TIMELINES);
    if (status != VIA_OK)
        return via_refuse(status, "begin a use of", bridge->batch.entries[plan->refused]);
    return VIA_OK;
}

/* A pair that misses a step is out of turn for good. */
static via_status step_binary(via_bridge *bridge, const via_plan *plan, via_binary_step step)
{
    via_status status =
        bridge->graphics->ops->pair(bridge->graphics, bridge->internal_stream,
                                    plan->end.timeline - VIA_COMPUTE_TIMELINES, step);
    if (status == VIA_OK && step != VIA_BINARY_CANCEL)
        status =
            via_timelines_end(bridge, step == VIA_BINARY_BEGIN ? plan->internal_end : plan->end,
                              false, bridge->internal_stream);
    if (status != VIA_OK)
        via_bridge_lose(bridge);

    bridge->counters.semaphore_signals += step == VIA_BINARY_BEGIN;
    bridge->counters.semaphore_waits += step != VIA_BINARY_BEGIN;
    return status;
}

static via_status run_internal_stream(via_bridge *bridge, const via_plan *plan)
{
    VIA_TRY(via_timelines_order(bridge, plan->forwarded, VIA_COMPUTE_TIMELINES,
                                bridge->internal_stream));
    VIA_TRY(via_staging_copy(bridge, VIA_SIDE_GRAPHICS, bridge->internal_stream));
    if (bridge->ledger.paired)
        return step_binary(bridge, plan, VIA_BINARY_BEGIN);
    return via_timelines_end(bridge, plan->internal_end, true, bridge->internal_stream);
}

static void copy_batch(via_batch *to, const via_batch *from)
{
    to->count = from->count;
    memcpy((void *)to->entries, (const void *)from->entries, from->count * sizeof(via_entry *));
    memcpy(to->intents, from->intents, from->count * sizeof(via_intent));
}

via_status via_use_begin(via_bridge *bridge, uint64_t queue, via_use **begun)
{
    via_plan plan;
    VIA_TRY(plan_begin(bridge, queue, &plan));
    if (plan.internal_end.value != 0)
        VIA_TRY(run_internal_stream(bridge, &plan));
    via_ledger_begin(&bridge->ledger, &bridge->batch, &plan);

    via_use *use = &bridge->uses[plan.end.timeline - VIA_COMPUTE_TIMELINES];
    use->id = bridge->handles.owner << VIA_OWNER_SHIFT ^ ++bridge->uses_begun;
    use->plan = plan;
    copy_batch(&use->batch, &bridge->batch);
    *begun = use;
    return VIA_OK;
}

via_status via_use_find(via_bridge *bridge, uint64_t id, via_use **use)
{
    for (uint32_t i = 0; i < VIA_GRAPHICS_TIMELINES && id != 0; i++) {
        if (bridge->uses[i].id == id) {
            *use = &bridge->uses[i];
            return VIA_OK;
        }
    }
    return VIA_FAIL(VIA_ERROR_USE_NOT_OPEN,
                    "the use is not open on this bridge: each begin is ended exactly once; check "
                    "that the begin succeeded and that nothing has ended the use");
}

via_status via_use_commit(via_bridge *bridge, via_use *use)
{
    if (bridge->ledger.paired)
        VIA_TRY(step_binary(bridge, &use->plan, VIA_BINARY_COMMIT));
    via_ledger_commit(&bridge->ledger, &use->batch, &use->plan);
    use->id = 0;

    bridge->counters.hand_overs++;
    for (uint32_t timeline = 0; timeline < VIA_TIMELINES && !bridge->ledger.instant; timeline++)
        bridge->counters.semaphore_waits += use->plan.waits[timeline] != 0;
    return VIA_OK;
}

via_status via_use_cancel(via_bridge *bridge, via_use *use)
{
    if (bridge->ledger.paired)
        VIA_TRY(step_binary(bridge, &use->plan, VIA_BINARY_CANCEL));
    via_ledger_cancel(&bridge->ledger, &use->batch, &use->plan);
    use->id = 0;
    return VIA_OK;
}
