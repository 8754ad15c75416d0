/* The public calls that hand resources to Vulkan and take them back. */
#include "vk/use.h"

#include "interop/bridge/timelines.h"
#include "interop/hand_over/trace.h"
#include "vk/barriers/prologue_epilogue.h"

_Static_assert(VIA_TIMELINES <= VIA_VK_MAX_WAITS, "a use may wait for every timeline");

const via_vk_info *via_vk_get_info(const via_bridge *bridge)
{
    if (!bridge || bridge->info.api != VIA_API_VULKAN)
        return NULL;
    return &via_vk_side_of(bridge)->exporter.device.info;
}

static via_status get_buffer(via_bridge *bridge, via_resource resource, VkBuffer *buffer)
{
    VIA_REQUIRE(buffer);
    VIA_TRY(via_vk_require(bridge));

    via_resource_state *state = NULL;
    VIA_TRY(via_resource_find(bridge, resource, &state));
    VIA_TRY(via_resource_require_image(state, false));
    *buffer = ((const via_vk_resource *)state->storage)->own.buffer;
    return VIA_OK;
}

via_status via_vk_get_buffer(via_bridge *bridge, via_resource resource, VkBuffer *buffer)
{
    VIA_TRY(via_bridge_enter(bridge));
    return via_bridge_leave(bridge, get_buffer(bridge, resource, buffer));
}

static via_status get_image(via_bridge *bridge, via_resource resource, VkImage *image,
                            VkFormat *format)
{
    VIA_REQUIRE(image);
    VIA_TRY(via_vk_require(bridge));

    via_resource_state *state = NULL;
    VIA_TRY(via_resource_find(bridge, resource, &state));
    VIA_TRY(via_resource_require_image(state, true));
    *image = ((const via_vk_resource *)state->storage)->own.image;
    if (format)
        *format = via_vk_format(state->info.format);
    return VIA_OK;
}

via_status via_vk_get_image(via_bridge *bridge, via_resource resource, VkImage *image,
                            VkFormat *format)
{
    VIA_TRY(via_bridge_enter(bridge));
    return via_bridge_leave(bridge, get_image(bridge, resource, image, format));
}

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
 * the host first waits for the resources' uses on other queues. */
static via_status await_other_queues(via_bridge *bridge, via_vk_access_list accesses, VkQueue queue)
{
    for (uint32_t i = 0; accesses.items && accesses.count <= VIA_MAX_BATCH && i < accesses.count;
         i++) {
        via_resource_state *resource = NULL;
        VIA_TRY(via_resource_find(bridge, via_vk_access_at(accesses, i).resource, &resource));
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
    const via_vk_use_state *state = via_vk_state_of(bridge, use);
    const VkSemaphore *semaphores = side->exporter.semaphores.handles;
    *contents = (via_vk_use){
        .id = use->id,
        .signal_semaphore = semaphores[VIA_BINARY_TO_COMPUTE(via_use_index(use))],
        .opening = state->opening.original,
        .closing = state->closing.original,
    };
    if (via_ledger_is_binary(&bridge->ledger)) {
        add_wait(contents, semaphores[VIA_BINARY_TO_GRAPHICS(via_use_index(use))], 0);
        return;
    }

    contents->signal_semaphore = semaphores[use->plan.end.timeline];
    contents->signal_value = use->plan.end.value;
    for (uint32_t timeline = 0; timeline < VIA_TIMELINES; timeline++) {
        if (use->plan.waits[timeline] != 0)
            add_wait(contents, semaphores[timeline], use->plan.waits[timeline]);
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
    if (!(side->exporter.memory & VIA_VK_EXPORTED))
        VIA_TRY(await_other_queues(bridge, accesses, queue->queue));

    VIA_TRY(fill_batch(bridge, accesses, device->families.flags[queue->family]));
    VIA_TRY(via_use_begin(bridge, (uintptr_t)queue->queue, use));

    via_vk_use_state *state = via_vk_state_of(bridge, *use);
    state->family = queue->family;
    state->parts = parts_not_needed(bridge, accesses);
    via_vk_build_barriers(&bridge->ledger, *use, accesses, side->exporter.memory, state);
    return VIA_OK;
}

via_status via_vk_close_use(via_bridge *bridge, via_use *use, bool submitted)
{
    if (!submitted)
        return via_use_cancel(bridge, use);

    const via_vk_use_state *state = via_vk_state_of(bridge, use);
    bridge->counters.bytes_copied += state->steps ? via_vk_bytes_staged(use, state) : 0;
    return via_use_commit(bridge, use);
}

static via_status begin(via_bridge *bridge, const via_vk_access *accesses, uint32_t count,
                        VkQueue queue, via_vk_use *use)
{
    VIA_REQUIRE(use);
    via_use *opened = NULL;
    VIA_TRY(via_vk_open_use(bridge, (via_vk_access_list){accesses, count, false}, queue, &opened));
    via_vk_describe_use(bridge, opened, use);
    return VIA_OK;
}

via_status via_vk_begin(via_bridge *bridge, const via_vk_access *accesses, uint32_t count,
                        VkQueue queue, via_vk_use *use)
{
    VIA_TRY(via_bridge_enter(bridge));
    via_trace_begin(__func__);
    return via_bridge_leave(bridge, via_trace_end(begin(bridge, accesses, count, queue, use)));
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

    via_vk_use_state *state = via_vk_state_of(bridge, open);
    via_vk_recorder recorder =
        part == VIA_VK_OPENING ? via_vk_record_prologue : via_vk_record_epilogue;
    recorder(via_vk_side_of(bridge)->exporter.device.vk, open, state, commands);
    state->parts |= part;
    return VIA_OK;
}

static via_status record(via_bridge *bridge, const via_vk_use *use, via_vk_part part,
                         VkCommandBuffer commands)
{
    VIA_REQUIRE(use);
    return via_vk_record_part(bridge, use->id, part, commands);
}

via_status via_vk_record_opening(via_bridge *bridge, const via_vk_use *use,
                                 VkCommandBuffer commands)
{
    VIA_TRY(via_bridge_enter(bridge));
    return via_bridge_leave(bridge, record(bridge, use, VIA_VK_OPENING, commands));
}

via_status via_vk_record_closing(via_bridge *bridge, const via_vk_use *use,
                                 VkCommandBuffer commands)
{
    VIA_TRY(via_bridge_enter(bridge));
    return via_bridge_leave(bridge, record(bridge, use, VIA_VK_CLOSING, commands));
}

const char *via_vk_missing_barriers(const via_vk_use_state *state)
{
    if (!(state->parts & VIA_VK_OPENING))
        return "opening";
    return (state->parts & VIA_VK_CLOSING) ? NULL : "closing";
}

/* The submit has been made, so it is too late to refuse. The caller may also have copied the
 * barriers without saying so, so that is reported only once. */
static void warn_of_missing_barriers(via_bridge *bridge, const via_vk_use_state *state)
{
    via_vk_side *side = via_vk_side_of(bridge);
    if (state->steps & (VIA_VK_UPLOAD | VIA_VK_DOWNLOAD)) {
        via_log(&bridge->logger, VIA_LOG_WARNING,
                "a staged use was committed without its copies; record it with "
                "via_vk_record_opening and via_vk_record_closing");
    } else if (!side->warned_of_barriers) {
        side->warned_of_barriers = true;
        via_log(
            &bridge->logger, VIA_LOG_WARNING,
            "a use was committed without its barriers; record them with via_vk_record_opening "
            "and via_vk_record_closing or, if you record them yourself, set VIA_VK_OWN_BARRIERS");
    }
}

static via_status end(via_bridge *bridge, const via_vk_use *use, bool submitted)
{
    VIA_REQUIRE(use);
    via_use *open = NULL;
    VIA_TRY(via_vk_find_use(bridge, use->id, &open));

    const via_vk_use_state *state = via_vk_state_of(bridge, open);
    if (submitted && via_vk_missing_barriers(state))
        warn_of_missing_barriers(bridge, state);
    return via_vk_close_use(bridge, open, submitted);
}

via_status via_vk_commit(via_bridge *bridge, const via_vk_use *use)
{
    VIA_TRY(via_bridge_enter(bridge));
    via_trace_begin(__func__);
    return via_bridge_leave(bridge, via_trace_end(end(bridge, use, true)));
}

via_status via_vk_cancel(via_bridge *bridge, const via_vk_use *use)
{
    VIA_TRY(via_bridge_enter(bridge));
    return via_bridge_leave(bridge, end(bridge, use, false));
}
