#include "interop/resources/staging.h"

#include "base/text.h"
#include "interop/bridge/compute.h"
#include "interop/resources/private_memory.h"

via_status via_staging_create(via_bridge *bridge, via_resource_state *resource)
{
    via_compute_side *compute = bridge->compute;
    VIA_TRY(via_resource_allocate(bridge, resource));
    if (!compute->ops->host_pin)
        return VIA_OK;

    size_t size = via_aligned_size(&resource->info, resource->mirror_alignment);
    via_status status = compute->ops->host_pin(compute, resource->mirror, size);
    resource->pinned = status == VIA_OK;
    if (status == VIA_OK || status == VIA_ERROR_DEVICE_LOST)
        return status;

    char warning[VIA_MESSAGE_SIZE];
    VIA_FORMAT(warning, "the mirror of '%s' cannot be pinned (%s), so its copies block the host",
               resource->label, via_error_message());
    via_log(&bridge->logger, VIA_LOG_WARNING, warning);
    return VIA_OK;
}

void via_staging_destroy(via_bridge *bridge, via_resource_state *resource)
{
    via_compute_side *compute = bridge->compute;
    if (resource->pinned)
        compute->ops->host_unpin(compute, resource->mirror);
    via_resource_deallocate(bridge, resource);
}

static bool is_copied(const via_bridge *bridge, uint32_t index, via_side side)
{
    return via_ledger_stream_copies(&bridge->ledger, bridge->batch.entries[index], side,
                                    bridge->batch.intents[index]);
}

bool via_staging_is_unpinned(const via_bridge *bridge, via_side side)
{
    if (!via_ledger_is_staged(&bridge->ledger) || !bridge->compute->ops->host_pin)
        return false;
    for (uint32_t i = 0; i < bridge->batch.count; i++) {
        if (is_copied(bridge, i, side) && !via_batch_resource(&bridge->batch, i)->pinned)
            return true;
    }
    return false;
}

static via_status copy_contents(const via_bridge *bridge, const via_resource_state *resource,
                                bool to_mirror, via_stream stream)
{
    via_compute_side *compute = bridge->compute;
    if (bridge->peer)
        return bridge->peer->ops->peer_copy(
            bridge->peer, &resource->info, to_mirror ? resource->peer_levels : resource->levels,
            to_mirror ? resource->levels : resource->peer_levels, to_mirror, stream);

    void *memory = resource->levels->pointer;
    if (resource->info.shape == VIA_SHAPE_BUFFER)
        return compute->ops->memory_copy(compute, to_mirror ? resource->mirror : memory,
                                         to_mirror ? memory : resource->mirror, resource->info.size,
                                         stream);

    for (uint32_t index = 0; index < via_level_count(&resource->info); index++) {
        via_level level = via_aligned_level_of(&resource->info, index, resource->mirror_alignment);
        via_texel_copy copy = {(char *)resource->mirror + level.offset, true, to_mirror};
        VIA_TRY(compute->ops->image->copy(compute, &level, &resource->levels[index], copy, stream));
    }
    return VIA_OK;
}

via_status via_staging_copy(via_bridge *bridge, via_side side, via_stream stream)
{
    const via_batch *batch = &bridge->batch;
    for (uint32_t i = 0; via_ledger_keeps_copies(&bridge->ledger) && i < batch->count; i++) {
        if (!is_copied(bridge, i, side))
            continue;

        const via_resource_state *resource = via_batch_resource(batch, i);
        VIA_TRY(copy_contents(bridge, resource, side == VIA_SIDE_GRAPHICS, stream));
        bridge->counters.bytes_copied += resource->info.size;
    }
    return VIA_OK;
}

via_status via_staging_abandon(via_bridge *bridge, via_stream stream, via_status status)
{
    if (!via_ledger_keeps_copies(&bridge->ledger) || bridge->lost ||
        status == VIA_ERROR_DEVICE_LOST)
        return status;

    via_message_push(&(via_saved_message){0});
    if (via_stream_await(bridge, stream) != VIA_OK)
        via_bridge_lose(bridge);
    via_message_pop();
    return status;
}
