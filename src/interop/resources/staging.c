#include "interop/resources/staging.h"

#include "base/text.h"
#include "interop/resources/private_memory.h"
#include "os/clock.h"

via_status via_staging_create(via_bridge *bridge, via_resource_state *resource)
{
    via_compute_side *compute = bridge->compute;
    VIA_TRY(via_resource_allocate(bridge, resource));
    if (!compute->ops->host_pin)
        return VIA_OK;

    via_status status = compute->ops->host_pin(compute, resource->mirror, resource->info.size);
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

/* Waits until the stream is idle, because CUDA may read memory that is not pinned as soon as the
 * copy is queued, ahead of the stream's waits. The bridge stays locked meanwhile, because the
 * scratch batch is in use. */
static via_status drain(via_bridge *bridge, const via_resource_state *resource, via_stream stream)
{
    via_deadline deadline = via_deadline_after(bridge->info.timeout_ms);
    bool idle = false;
    do {
        VIA_TRY(bridge->compute->ops->stream_query(bridge->compute, stream, &idle));
    } while (!idle && via_deadline_pause(&deadline));

    bridge->counters.host_waits++;
    bridge->counters.host_wait_ns += via_clock_ns() - deadline.start_ns;
    if (!idle)
        return VIA_FAIL(VIA_ERROR_TIMEOUT,
                        "waited %u ms for the last access to '%s', whose mirror is not pinned",
                        bridge->info.timeout_ms, resource->label);
    return VIA_OK;
}

static via_status copy_contents(via_compute_side *compute, const via_resource_state *resource,
                                bool to_mirror, via_stream stream)
{
    void *memory = resource->levels->pointer;
    if (resource->info.shape == VIA_SHAPE_BUFFER)
        return compute->ops->memory_copy(compute, to_mirror ? resource->mirror : memory,
                                         to_mirror ? memory : resource->mirror, resource->info.size,
                                         stream);

    for (uint32_t index = 0; index < via_level_count(&resource->info); index++) {
        via_level level = via_level_of(&resource->info, index);
        via_texel_copy copy = {(char *)resource->mirror + level.offset, true, to_mirror};
        VIA_TRY(compute->ops->image->copy(compute, &level, &resource->levels[index], copy, stream));
    }
    return VIA_OK;
}

via_status via_staging_copy(via_bridge *bridge, via_side side, via_stream stream)
{
    const via_batch *batch = &bridge->batch;
    for (uint32_t i = 0; via_ledger_is_staged(&bridge->ledger) && i < batch->count; i++) {
        if (!via_ledger_needs_copy(&bridge->ledger, batch->entries[i], side, batch->intents[i]))
            continue;

        const via_resource_state *resource = via_batch_resource(batch, i);
        if (bridge->compute->ops->host_pin && !resource->pinned)
            VIA_TRY(drain(bridge, resource, stream));
        VIA_TRY(copy_contents(bridge->compute, resource, side == VIA_SIDE_GRAPHICS, stream));
        bridge->counters.bytes_copied += resource->info.size;
    }
    return VIA_OK;
}
