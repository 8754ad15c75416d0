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

typedef enum binary_step {
    BINARY_BEGIN,  /* signals graphics */
    BINARY_COMMIT, /* waits for graphics */
    BINARY_CANCEL, /* consumes the signal that graphics will now never wait for */
} binary_step;

/* A binary semaphore must alternate signal and wait. If either fails we cannot know its state, so
 * the bridge is lost. */
static via_status step_binary(via_bridge *bridge, const via_plan *plan, binary_step step)
{
    via_semaphore_set *set = bridge->graphics->semaphores;
    via_stream stream = bridge->internal_stream;
    uint32_t use = plan->end.timeline - VIA_COMPUTE_TIMELINES;
    via_sync_point semaphore = {
        step == BINARY_COMMIT ? VIA_BINARY_TO_COMPUTE(use) : VIA_BINARY_TO_GRAPHICS(use), 0};

    bool begins = step == BINARY_BEGIN;
    via_status status = (begins ? set->ops->signal : set->ops->wait)(set, stream, semaphore);
    if (status == VIA_OK && step != BINARY_CANCEL)
        status = via_timelines_end(bridge, begins ? plan->internal_end : plan->end, false, stream);
    if (status != VIA_OK)
        via_bridge_lose(bridge);

    bridge->counters.semaphore_signals += begins;
    bridge->counters.semaphore_waits += !begins;
    return status;
}

static via_status run_internal_stream(via_bridge *bridge, const via_plan *plan)
{
    VIA_TRY(via_timelines_order(bridge, plan->forwarded, VIA_COMPUTE_TIMELINES,
                                bridge->internal_stream));
    VIA_TRY(via_staging_copy(bridge, VIA_SIDE_GRAPHICS, bridge->internal_stream));
    if (via_ledger_is_binary(&bridge->ledger))
        return step_binary(bridge, plan, BINARY_BEGIN);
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
    if (via_ledger_is_binary(&bridge->ledger))
        VIA_TRY(step_binary(bridge, &use->plan, BINARY_COMMIT));
    via_ledger_commit(&bridge->ledger, &use->batch, &use->plan);
    use->id = 0;

    bridge->counters.hand_overs++;
    if (via_ledger_is_implicit(&bridge->ledger))
        return VIA_OK;
    for (uint32_t timeline = 0; timeline < VIA_TIMELINES; timeline++)
        bridge->counters.semaphore_waits += use->plan.waits[timeline] != 0;
    return VIA_OK;
}

via_status via_use_cancel(via_bridge *bridge, via_use *use)
{
    if (via_ledger_is_binary(&bridge->ledger))
        VIA_TRY(step_binary(bridge, &use->plan, BINARY_CANCEL));
    via_ledger_cancel(&bridge->ledger, &use->batch, &use->plan);
    use->id = 0;
    return VIA_OK;
}
