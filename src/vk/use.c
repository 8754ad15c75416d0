#include "vk/use.h"

#include "interop/bridge/timelines.h"
#include "vk/barriers/prologue_epilogue.h"

_Static_assert(VIA_MOST_USE_WAITS <= VIA_VK_MAX_WAITS, "a via_vk_use holds a plan's waits");

static via_status fill_batch(via_bridge *bridge, via_vk_access_list accesses,
                             VkQueueFlags capabilities)
{
    if (accesses.count != 0)
        VIA_REQUIRE_AS(accesses.items, "accesses");
    VIA_TRY(via_batch_start(bridge, accesses.count));
    for (uint32_t i = 0; i < accesses.count; i++) {
        via_vk_access2 access = via_vk_access_at(accesses, i);
        VIA_TRY(via_vk_check_access(accesses, i, capabilities));
        VIA_TRY(via_batch_add(bridge, access.resource, via_vk_intent(&access)));

        const via_resource_state *resource = via_batch_resource(&bridge->batch, i);
        if (accesses.synchronization2)
            VIA_TRY(via_vk_check_usage(&access, resource->label,
                                       ((via_vk_resource *)resource->storage)->own.image_usage));
        if (via_ledger_is_staged(&bridge->ledger) && via_format_is_depth(resource->info.format) &&
            !(capabilities & VK_QUEUE_GRAPHICS_BIT))
            return VIA_FAIL(VIA_ERROR_INVALID_ARGUMENT,
                            "only a graphics queue can stage the depth image '%s'",
                            resource->label);
    }
    return VIA_OK;
}

/* NVIDIA's driver 580 drops its cache of host memory when a submit starts, which is before its
 * waits, and no barrier does so later. What another queue reads in between would stay cached. So
 * the host first waits for the resources' uses on other queues. A shared read on the staged
 * transport reads no host memory. */
static via_status await_other_queues(via_bridge *bridge, via_vk_access_list accesses, VkQueue queue)
{
    for (uint32_t i = 0; accesses.items && accesses.count <= VIA_MAX_BATCH && i < accesses.count;
         i++) {
        via_vk_access2 access = via_vk_access_at(accesses, i);
        if ((access.flags & VIA_VK_READ_SHARED) && via_ledger_is_staged(&bridge->ledger))
            continue;

        via_resource_state *resource = NULL;
        VIA_TRY(via_resource_find(bridge, access.resource, &resource));
        via_sync_point last = resource->entry.last_use;
        if (bridge->ledger.timelines[last.timeline].executor != (uintptr_t)queue)
            VIA_TRY(via_timelines_await(bridge, last));
    }
    return VIA_OK;
}

static void add_wait(via_vk_use *contents, VkSemaphore semaphore, uint64_t value)
{
    contents->wait_semaphores[contents->wait_count] = semaphore;
    contents->wait_values[contents->wait_count] = value;
    contents->wait_stages[contents->wait_count++] = VK_PIPELINE_STAGE_ALL_COMMANDS_BIT;
}

void via_vk_describe_use(const via_bridge *bridge, const via_use *use, via_vk_use *contents)
{
    const via_vk_side *side = via_vk_side_of(bridge);
    const via_vk_use_state *state = via_vk_state_of(use);
    const VkSemaphore *semaphores = side->exporter.semaphores.handles;
    bool binary = via_ledger_is_binary(&bridge->ledger);
    *contents = (via_vk_use){
        .id = use->id,
        .signal_semaphore = semaphores[use->plan.end.timeline],
        .signal_value = binary ? 0 : use->plan.end.value,
        .opening = state->opening.original,
        .closing = state->closing.original,
    };
    for (uint32_t i = 0; i < use->plan.waits.count; i++) {
        via_sync_point wait = use->plan.waits.items[i];
        add_wait(contents, semaphores[wait.timeline], binary ? 0 : wait.value);
    }
}

/* A use of nothing needs no barriers. A staged use has copies, which no caller can record itself.
 */
static uint32_t parts_not_needed(const via_bridge *bridge, via_vk_access_list accesses)
{
    bool own = false;
    for (uint32_t i = 0; i < accesses.count && !accesses.synchronization2; i++)
        own |= via_vk_access_at(accesses, i).flags & VIA_VK_OWN_BARRIERS;

    bool none = accesses.count == 0 || (own && !via_ledger_is_staged(&bridge->ledger));
    return none ? VIA_VK_OPENING | VIA_VK_CLOSING : 0;
}

via_status via_vk_open_use(via_bridge *bridge, via_vk_access_list accesses, VkQueue handle,
                           via_use **use)
{
    VIA_TRY(via_vk_require(bridge));
    via_vk_side *side = via_vk_side_of(bridge);
    const via_vk_device *device = &side->exporter.device;
    if (accesses.synchronization2 && !device->synchronization2)
        return VIA_FAIL(VIA_ERROR_MISSING_EXTENSION,
                        "the device does not have the synchronization2 feature on; enable it, or "
                        "use via_vk_begin and via_vk_submit");

    const via_vk_queue *queue = NULL;
    VIA_TRY(via_vk_find_queue(device, handle, &queue));
    VIA_TRY(via_timelines_throttle_queue(bridge, (uintptr_t)queue->queue));
    if (!(side->exporter.memory & VIA_VK_EXPORTED))
        VIA_TRY(await_other_queues(bridge, accesses, queue->queue));

    VIA_TRY(fill_batch(bridge, accesses, device->families.flags[queue->family]));
    VIA_TRY(via_use_begin(bridge, (uintptr_t)queue->queue, use));

    via_vk_use_state *state = via_vk_state_of(*use);
    state->family = queue->family;
    state->closed_first = NULL;
    state->parts = parts_not_needed(bridge, accesses);
    via_vk_build_barriers(&bridge->ledger, *use, accesses, side->exporter.memory, state);
    return VIA_OK;
}

void via_vk_close_use(via_bridge *bridge, via_use *use, bool submitted)
{
    const via_vk_use_state *state = via_vk_state_of(use);
    if (submitted && state->steps)
        bridge->counters.bytes_copied += via_vk_bytes_staged(use, state);
    (submitted ? via_use_commit : via_use_cancel)(bridge, use);
}

via_status via_vk_find_use(via_bridge *bridge, uint64_t id, via_use **open)
{
    VIA_TRY(via_vk_require(bridge));
    return via_use_find(bridge, id, open);
}

via_status via_vk_record_part(via_bridge *bridge, uint64_t id, via_vk_part part,
                              VkCommandBuffer commands)
{
    VIA_REQUIRE(commands);
    via_use *open = NULL;
    VIA_TRY(via_vk_find_use(bridge, id, &open));

    via_vk_use_state *state = via_vk_state_of(open);
    via_vk_recorder recorder =
        part == VIA_VK_OPENING ? via_vk_record_prologue : via_vk_record_epilogue;
    recorder(via_vk_side_of(bridge)->exporter.device.vk, open, state, commands);
    state->parts |= part;
    state->closed_first = (state->parts & VIA_VK_OPENING) ? NULL : commands;
    return VIA_OK;
}

const char *via_vk_missing_barriers(const via_vk_use_state *state)
{
    if (!(state->parts & VIA_VK_OPENING))
        return "opening";
    return (state->parts & VIA_VK_CLOSING) ? NULL : "closing";
}
