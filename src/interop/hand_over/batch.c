#include "interop/hand_over/batch.h"

#include "interop/bridge/compute.h"
#include "interop/bridge/readers.h"
#include "interop/bridge/timelines.h"
#include "interop/resources/staging.h"

via_status via_batch_start(via_bridge *bridge, uint32_t count)
{
    if (count > VIA_MAX_BATCH)
        return VIA_FAIL(VIA_ERROR_LIMIT,
                        "a hand-over takes at most %d resources, not %u; split the batch",
                        VIA_MAX_BATCH, count);

    bridge->batch.count = 0;
    bridge->batch.by_ring = bridge->batch.host_waits = false;
    return VIA_OK;
}

via_status via_batch_add(via_bridge *bridge, via_resource resource, via_intent intent)
{
    via_resource_state *state = NULL;
    VIA_TRY(via_resource_find(bridge, resource, &state));
    if ((unsigned)intent > VIA_READ_SHARED)
        return VIA_FAIL(VIA_ERROR_INVALID_ARGUMENT, "%u is not a via_intent, in the access to '%s'",
                        (unsigned)intent, state->label);

    if (intent == VIA_READ_SHARED)
        VIA_TRY(via_readers_reserve(&state->entry.readers));

    via_batch *batch = &bridge->batch;
    batch->entries[batch->count] = &state->entry;
    batch->intents[batch->count++] = intent;
    return VIA_OK;
}

via_status via_batch_fill(via_bridge *bridge, const via_access *accesses, uint32_t count)
{
    if (count != 0)
        VIA_REQUIRE(accesses);
    VIA_TRY(via_batch_start(bridge, count));
    for (uint32_t i = 0; i < count; i++)
        VIA_TRY(via_batch_add(bridge, accesses[i].resource, accesses[i].intent));
    return VIA_OK;
}

via_status via_batch_await_copies(via_bridge *bridge, via_side side, const via_sync_list *waits,
                                  via_stream stream, bool *waited)
{
    bool idle = true;
    if (via_staging_is_unpinned(bridge, side)) {
        VIA_TRY(bridge->compute->ops->stream_query(bridge->compute, stream, &idle));
        idle = idle && waits->count == 0;
    }
    *waited = !idle;
    if (idle)
        return VIA_OK;

    via_batch *batch = &bridge->batch;
    via_access accesses[VIA_MAX_BATCH];
    uint32_t count = batch->count;
    bool by_ring = batch->by_ring;
    for (uint32_t i = 0; i < count; i++)
        accesses[i] = (via_access){via_batch_resource(batch, i)->handle, batch->intents[i]};

    VIA_TRY(via_timelines_await_list(bridge, waits));
    VIA_TRY(via_stream_await(bridge, stream));
    VIA_TRY(via_batch_fill(bridge, accesses, count));
    batch->by_ring = by_ring;
    return VIA_OK;
}
