#include "vk/shared_reads.h"

static via_status submit_barriers(via_bridge *bridge, VkQueue queue, const via_use *use)
{
    via_vk_side *side = via_vk_side_of(bridge);
    const via_vk_device *device = &side->exporter.device;
    const via_vk_use_state *state = via_vk_state_of(use);
    via_vk_cached_barriers *cached = NULL;
    VIA_TRY(via_vk_barrier_cache_hold(bridge, device, &side->barrier_cache[state->family], use,
                                      state, &cached));

    via_vk_use contents;
    via_vk_describe_use(bridge, use, &contents);
    VkTimelineSemaphoreSubmitInfo values = {
        .sType = VK_STRUCTURE_TYPE_TIMELINE_SEMAPHORE_SUBMIT_INFO,
        .waitSemaphoreValueCount = contents.wait_count,
        .pWaitSemaphoreValues = contents.wait_values,
        .signalSemaphoreValueCount = 1,
        .pSignalSemaphoreValues = &contents.signal_value,
    };
    VkSubmitInfo info = {
        .sType = VK_STRUCTURE_TYPE_SUBMIT_INFO,
        .pNext = &values,
        .waitSemaphoreCount = contents.wait_count,
        .pWaitSemaphores = contents.wait_semaphores,
        .pWaitDstStageMask = contents.wait_stages,
        .commandBufferCount = VIA_COUNT(cached->commands),
        .pCommandBuffers = cached->commands,
        .signalSemaphoreCount = 1,
        .pSignalSemaphores = &contents.signal_semaphore,
    };

    via_bridge_unlock(bridge);
    via_status status = via_vk_queue_submit(
        device->vk, &device->info, queue ? queue : device->info.graphics.queue, &info, NULL);
    via_bridge_lock(bridge);

    cached->held = false;
    if (status == VIA_OK)
        cached->last = use->plan.end;
    return status;
}

/* Until the use is committed, other threads' shared reads of the resource wait for it. */
static via_status prepare(via_bridge *bridge, via_resource resource, VkQueue queue)
{
    via_vk_access access = {.resource = resource, .access = VK_ACCESS_MEMORY_READ_BIT};
    via_vk_side *side = via_vk_side_of(bridge);
    via_resource_state *state = NULL;
    VIA_TRY(via_resource_find(bridge, resource, &state));
    if (!via_vk_first_use_writes(&bridge->ledger, state, side->exporter.memory))
        return VIA_OK;

    via_use *use = NULL;
    ((via_vk_resource *)state->storage)->preparing = true;
    via_status status =
        via_vk_open_use(bridge, (via_vk_access_list){&access, 1, false}, queue, &use);
    if (status == VIA_OK) {
        status = submit_barriers(bridge, queue, use);
        via_vk_close_use(bridge, use, status == VIA_OK);
    }

    /* Another thread may have destroyed the resource while the begin waited. */
    if (status != VIA_ERROR_STALE_HANDLE && via_resource_find(bridge, resource, &state) == VIA_OK)
        ((via_vk_resource *)state->storage)->preparing = false;
    return status;
}

static via_status is_not_being_prepared(via_bridge *bridge, void *resource, bool *met)
{
    via_resource_state *state = NULL;
    VIA_TRY(via_resource_find(bridge, *(const via_resource *)resource, &state));
    *met = !((const via_vk_resource *)state->storage)->preparing;
    return VIA_OK;
}

via_status via_vk_prepare_and_open_use(via_bridge *bridge, via_vk_access_list accesses,
                                       VkQueue queue, via_use **use)
{
    VIA_TRY(via_vk_require(bridge));
    for (uint32_t i = 0; accesses.items && accesses.count <= VIA_MAX_BATCH && i < accesses.count;
         i++) {
        via_vk_access2 access = via_vk_access_at(accesses, i);
        if (!(access.flags & VIA_VK_READ_SHARED))
            continue;

        via_status status = via_bridge_poll(bridge, is_not_being_prepared, &access.resource);
        if (status == VIA_ERROR_TIMEOUT)
            return VIA_FAIL(status, "waited %u ms for another thread to get its queue's lock",
                            bridge->info.timeout_ms);
        VIA_TRY(status);
        VIA_TRY(prepare(bridge, access.resource, queue));
    }
    return via_vk_open_use(bridge, accesses, queue, use);
}
