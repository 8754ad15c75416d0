/* The public calls that hand resources to Vulkan and take them back. */
#include "vk/use.h"

#include "interop/timelines.h"
#include "vk/storage.h"

_Static_assert(VIA_TIMELINES <= VIA_VK_MAX_WAITS, "a use may wait for every timeline");

static via_status require_vulkan(const via_bridge *bridge)
{
    if (bridge->info.api == VIA_API_VULKAN)
        return VIA_OK;
    return VIA_FAIL(VIA_ERROR_INVALID_ARGUMENT, "this is a Vulkan call, but the bridge's API is %s",
                    via_api_name(bridge->info.api));
}

const via_vk_info *via_vk_get_info(const via_bridge *bridge)
{
    if (!bridge || bridge->info.api != VIA_API_VULKAN)
        return NULL;
    return &via_vk_side_of(bridge)->device.info;
}

static via_status get_buffer(via_bridge *bridge, via_resource resource, VkBuffer *buffer)
{
    VIA_REQUIRE(buffer);
    VIA_TRY(require_vulkan(bridge));

    via_record *record = NULL;
    VIA_TRY(via_record_find(bridge, resource, &record));
    *buffer = ((const via_vk_storage *)record->storage)->buffer;
    return VIA_OK;
}

via_status via_vk_get_buffer(via_bridge *bridge, via_resource resource, VkBuffer *buffer)
{
    VIA_TRY(via_bridge_enter(bridge));
    return via_bridge_leave(bridge, get_buffer(bridge, resource, buffer));
}

static via_status fill_batch(via_bridge *bridge, const via_vk_access *accesses, uint32_t count,
                             VkQueueFlags capabilities)
{
    VIA_REQUIRE(accesses);
    VIA_TRY(via_batch_start(bridge, count));
    for (uint32_t i = 0; i < count; i++) {
        VIA_TRY(via_vk_check_stages(accesses[i].stages, capabilities));
        VIA_TRY(via_batch_add(bridge, accesses[i].resource, via_vk_intent(accesses[i].access)));
    }
    return VIA_OK;
}

/* NVIDIA's driver 580 drops its cache of host memory when a submit starts, which is before its
 * waits, and no barrier does so later. What another queue reads in between would stay cached. */
static via_status outwait_other_queues(via_bridge *bridge, const via_vk_access *accesses,
                                       uint32_t count, VkQueue queue)
{
    for (uint32_t i = 0; accesses && count <= VIA_MAX_BATCH && i < count; i++) {
        via_record *record = NULL;
        VIA_TRY(via_record_find(bridge, accesses[i].resource, &record));
        via_mark last = record->entry.last_use;
        if (bridge->ledger.timelines[last.timeline].executor != (uintptr_t)queue)
            VIA_TRY(via_timelines_await(bridge, last));
    }
    return VIA_OK;
}

static void describe_use(const via_vk_side *side, const via_use *use, via_vk_use *contents)
{
    const via_vk_use_state *state = &side->uses[via_use_index(use)];
    *contents = (via_vk_use){
        .id = use->id,
        .signal_semaphore = side->semaphores.timelines[use->plan.end.timeline].handle,
        .signal_value = use->plan.end.value,
        .opening = state->opening,
        .closing = state->closing,
    };

    for (uint32_t timeline = 0; timeline < VIA_TIMELINES; timeline++) {
        if (use->plan.waits[timeline] == 0)
            continue;
        uint32_t wait = contents->wait_count++;
        contents->wait_semaphores[wait] = side->semaphores.timelines[timeline].handle;
        contents->wait_values[wait] = use->plan.waits[timeline];
        contents->wait_stages[wait] = state->wait_stages;
    }
}

via_status via_vk_open_use(via_bridge *bridge, const via_vk_access *accesses, uint32_t count,
                           VkQueue handle, via_vk_use *contents, via_use **use)
{
    VIA_TRY(require_vulkan(bridge));
    via_vk_side *side = via_vk_side_of(bridge);
    const via_vk_queue *queue = NULL;
    VIA_TRY(via_vk_find_queue(&side->device, handle, &queue));
    if (!side->exported)
        VIA_TRY(outwait_other_queues(bridge, accesses, count, queue->queue));

    VIA_TRY(fill_batch(bridge, accesses, count, side->device.families.flags[queue->family]));
    VIA_TRY(via_use_begin(bridge, (uintptr_t)queue->queue, use));

    via_vk_use_state *state = &side->uses[via_use_index(*use)];
    state->family = queue->family;
    via_vk_build_barriers(*use, accesses, side->exported, state);
    describe_use(side, *use, contents);
    return VIA_OK;
}

static via_status begin(via_bridge *bridge, const via_vk_access *accesses, uint32_t count,
                        VkQueue queue, via_vk_use *use)
{
    VIA_REQUIRE(use);
    via_use *opened = NULL;
    return via_vk_open_use(bridge, accesses, count, queue, use, &opened);
}

via_status via_vk_begin(via_bridge *bridge, const via_vk_access *accesses, uint32_t count,
                        VkQueue queue, via_vk_use *use)
{
    VIA_TRY(via_bridge_enter(bridge));
    return via_bridge_leave(bridge, begin(bridge, accesses, count, queue, use));
}

static via_status find_open(via_bridge *bridge, const via_vk_use *use, via_use **open)
{
    VIA_REQUIRE(use);
    VIA_TRY(require_vulkan(bridge));
    return via_use_find(bridge, use->id, open);
}

static via_status record(via_bridge *bridge, const via_vk_use *use, bool opening,
                         VkCommandBuffer commands)
{
    VIA_REQUIRE(commands);
    via_use *open = NULL;
    VIA_TRY(find_open(bridge, use, &open));

    const via_vk_side *side = via_vk_side_of(bridge);
    const via_vk_use_state *state = &side->uses[via_use_index(open)];
    via_vk_record_barriers(side->device.vk, opening ? &state->opening : &state->closing, commands);
    return VIA_OK;
}

via_status via_vk_record_opening(via_bridge *bridge, const via_vk_use *use,
                                 VkCommandBuffer commands)
{
    VIA_TRY(via_bridge_enter(bridge));
    return via_bridge_leave(bridge, record(bridge, use, true, commands));
}

via_status via_vk_record_closing(via_bridge *bridge, const via_vk_use *use,
                                 VkCommandBuffer commands)
{
    VIA_TRY(via_bridge_enter(bridge));
    return via_bridge_leave(bridge, record(bridge, use, false, commands));
}

static via_status end(via_bridge *bridge, const via_vk_use *use, bool submitted)
{
    via_use *open = NULL;
    VIA_TRY(find_open(bridge, use, &open));
    if (submitted)
        via_use_commit(bridge, open);
    else
        via_use_cancel(bridge, open);
    return VIA_OK;
}

via_status via_vk_commit(via_bridge *bridge, const via_vk_use *use)
{
    VIA_TRY(via_bridge_enter(bridge));
    return via_bridge_leave(bridge, end(bridge, use, true));
}

via_status via_vk_cancel(via_bridge *bridge, const via_vk_use *use)
{
    VIA_TRY(via_bridge_enter(bridge));
    return via_bridge_leave(bridge, end(bridge, use, false));
}
