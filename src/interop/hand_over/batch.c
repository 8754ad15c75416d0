#include "interop/hand_over/batch.h"

via_status via_batch_start(via_bridge *bridge, uint32_t count)
{
    if (count > VIA_MAX_BATCH)
        return VIA_FAIL(VIA_ERROR_LIMIT,
                        "a hand-over takes at most %d resources, not %u; split the batch",
                        VIA_MAX_BATCH, count);

    bridge->batch.count = 0;
    bridge->batch.by_ring = false;
    return VIA_OK;
}

via_status via_batch_add(via_bridge *bridge, via_resource resource, via_intent intent)
{
    via_resource_state *state = NULL;
    VIA_TRY(via_resource_find(bridge, resource, &state));
    if ((unsigned)intent > VIA_DISCARD)
        return VIA_FAIL(VIA_ERROR_INVALID_ARGUMENT, "%u is not a via_intent, in the access to '%s'",
                        (unsigned)intent, state->label);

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
