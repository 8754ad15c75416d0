#include "interop/hand_over/map.h"

#include "interop/bridge/compute.h"
#include "interop/bridge/refusal.h"
#include "interop/bridge/timelines.h"
#include "interop/hand_over/trace.h"
#include "interop/resources/staging.h"

via_status via_map_batch(via_bridge *bridge, via_stream stream, via_mapping *mappings)
{
    const via_batch *batch = &bridge->batch;
    uint64_t executor = 0;
    VIA_TRY(bridge->compute->ops->stream_identify(bridge->compute, stream, &executor));

    via_plan plan;
    via_status status = via_ledger_plan_map(&bridge->ledger, batch, executor, &plan);
    if (status != VIA_OK)
        return via_refuse(status, "map", batch->entries[plan.refused]);

    VIA_TRY(via_timelines_order(bridge, plan.waits, VIA_TIMELINES, stream));
    VIA_TRY(via_staging_copy(bridge, VIA_SIDE_COMPUTE, stream));
    if (bridge->graphics->ops->map)
        VIA_TRY(bridge->graphics->ops->map(bridge->graphics, batch, stream));

    via_ledger_map(batch, &plan);
    for (uint32_t i = 0; i < batch->count; i++) {
        via_resource_state *resource = via_batch_resource(batch, i);
        resource->map_stream = stream;
        mappings[i] = resource->levels[0];
    }
    bridge->counters.hand_overs++;
    return VIA_OK;
}

static via_status join_mapper(via_bridge *bridge, const via_resource_state *resource,
                              via_stream stream)
{
    via_compute_side *compute = bridge->compute;
    uint64_t mapper = 0;
    VIA_TRY(compute->ops->stream_identify(compute, resource->map_stream, &mapper));
    if (mapper != resource->entry.mapper)
        return VIA_FAIL(VIA_ERROR_INVALID_STREAM,
                        "cannot unmap '%s' here: it was mapped on another thread's per-thread "
                        "stream; unmap it on that thread",
                        resource->label);
    return via_stream_join(bridge, stream, resource->map_stream);
}

/* Work on the stream that mapped a resource counts as part of the access. */
static via_status join_mappers(via_bridge *bridge, uint64_t executor, via_stream stream)
{
    uint64_t joined = executor;
    for (uint32_t i = 0; i < bridge->batch.count; i++) {
        const via_resource_state *resource = via_batch_resource(&bridge->batch, i);
        if (resource->entry.mapper == executor || resource->entry.mapper == joined)
            continue;
        VIA_TRY(join_mapper(bridge, resource, stream));
        joined = resource->entry.mapper;
    }
    return VIA_OK;
}

via_status via_unmap_batch(via_bridge *bridge, via_stream stream)
{
    const via_batch *batch = &bridge->batch;
    uint64_t executor = 0;
    VIA_TRY(bridge->compute->ops->stream_identify(bridge->compute, stream, &executor));

    via_plan plan;
    via_status status = via_ledger_plan_unmap(&bridge->ledger, batch, executor, &plan);
    if (status != VIA_OK)
        return via_refuse(status, "unmap", batch->entries[plan.refused]);

    VIA_TRY(join_mappers(bridge, executor, stream));
    VIA_TRY(via_timelines_order(bridge, plan.waits, VIA_TIMELINES, stream));
    if (bridge->graphics->ops->unmap)
        VIA_TRY(bridge->graphics->ops->unmap(bridge->graphics, batch, stream));

    /* The driver's unmap cannot be taken back, and would be refused a second time. */
    status = via_timelines_end(bridge, plan.end, plan.signal, stream);
    if (status != VIA_OK && bridge->graphics->ops->unmap)
        via_bridge_lose(bridge);
    VIA_TRY(status);

    via_ledger_unmap(&bridge->ledger, batch, &plan);
    return VIA_OK;
}

static via_status map(via_bridge *bridge, const via_access *accesses, uint32_t count,
                      via_stream stream, via_mapping *mappings)
{
    if (count == 0)
        return VIA_OK;
    VIA_REQUIRE(mappings);
    VIA_TRY(via_batch_fill(bridge, accesses, count));
    return via_map_batch(bridge, stream, mappings);
}

via_status via_map(via_bridge *bridge, const via_access *accesses, uint32_t count,
                   via_stream stream, via_mapping *mappings)
{
    VIA_TRY(via_bridge_enter(bridge));
    via_trace_begin(__func__);
    return via_bridge_leave(bridge, via_trace_end(map(bridge, accesses, count, stream, mappings)));
}

static via_status unmap(via_bridge *bridge, const via_resource *resources, uint32_t count,
                        via_stream stream)
{
    if (count == 0)
        return VIA_OK;
    VIA_REQUIRE(resources);
    VIA_TRY(via_batch_start(bridge, count));
    for (uint32_t i = 0; i < count; i++)
        VIA_TRY(via_batch_add(bridge, resources[i], VIA_READ_WRITE));
    return via_unmap_batch(bridge, stream);
}

via_status via_unmap(via_bridge *bridge, const via_resource *resources, uint32_t count,
                     via_stream stream)
{
    VIA_TRY(via_bridge_enter(bridge));
    via_trace_begin(__func__);
    return via_bridge_leave(bridge, via_trace_end(unmap(bridge, resources, count, stream)));
}
