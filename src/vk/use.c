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

static via_status fill_batch(via_bridge *bridge, const via_vk_access *accesses, uint32_t count,
                             VkQueueFlags capabilities)
{
    VIA_REQUIRE(accesses);
    VIA_TRY(via_batch_start(bridge, count));
    for (uint32_t i = 0; i < count; i++) {
        VIA_TRY(via_vk_check_access(&accesses[i], capabilities));
        VIA_TRY(via_batch_add(bridge, accesses[i].resource, via_vk_intent(&accesses[i])));

        const via_resource_state *resource = via_batch_resource(&bridge->batch, i);
        if (via_ledger_is_staged(&bridge->ledger) &&
            resource->info.format == VIA_FORMAT_D32_FLOAT &&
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
static via_status await_other_queues(via_bridge *bridge, const via_vk_access *accesses,
                                     uint32_t count, VkQueue queue)
{
    for (uint32_t i = 0; accesses && count <= VIA_MAX_BATCH && i < count; i++) {
        via_resource_state *resource = NULL;
        VIA_TRY(via_resource_find(bridge, accesses[i].resource, &resource));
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

static void describe_use(const via_vk_side *side, const via_use *use, via_vk_use *contents)
{
    const via_vk_use_state *state = &side->uses[via_use_index(use)];
    const VkSemaphore *semaphores = side->exporter.semaphores.handles;
    *contents = (via_vk_use){
        .id = use->id,
        .signal_semaphore = semaphores[VIA_BINARY_TO_COMPUTE(via_use_index(use))],
        .opening = state->opening,
        .closing = state->closing,
    };
    if (via_ledger_is_binary(&side->bridge->ledger)) {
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

via_status via_vk_open_use(via_bridge *bridge, const via_vk_access *accesses, uint32_t count,
                           VkQueue handle, via_vk_use *contents, via_use **use)
{
    VIA_TRY(via_vk_require(bridge));
    via_vk_side *side = via_vk_side_of(bridge);
    const via_vk_queue *queue = NULL;
    VIA_TRY(via_vk_find_queue(&side->exporter.device, handle, &queue));
    if (!(side->exporter.memory & VIA_VK_EXPORTED))
        VIA_TRY(await_other_queues(bridge, accesses, count, queue->queue));

    VIA_TRY(
        fill_batch(bridge, accesses, count, side->exporter.device.families.flags[queue->family]));
    VIA_TRY(via_use_begin(bridge, (uintptr_t)queue->queue, use));

    via_vk_use_state *state = &side->uses[via_use_index(*use)];
    state->family = queue->family;
    via_vk_build_barriers(&bridge->ledger, *use, accesses, side->exporter.memory, state);
    describe_use(side, *use, contents);
    return VIA_OK;
}

via_status via_vk_close_use(via_bridge *bridge, via_use *use, bool submitted)
{
    if (!submitted)
        return via_use_cancel(bridge, use);

    const via_vk_use_state *state = &via_vk_side_of(bridge)->uses[via_use_index(use)];
    bridge->counters.bytes_copied += state->steps ? via_vk_bytes_staged(use, state) : 0;
    return via_use_commit(bridge, use);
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
    via_trace_begin(__func__);
    return via_bridge_leave(bridge, via_trace_end(begin(bridge, accesses, count, queue, use)));
}

static via_status find_open(via_bridge *bridge, const via_vk_use *use, via_use **open)
{
    VIA_REQUIRE(use);
    VIA_TRY(via_vk_require(bridge));
    return via_use_find(bridge, use->id, open);
}

static via_status record(via_bridge *bridge, const via_vk_use *use, via_vk_recorder recorder,
                         VkCommandBuffer commands)
{
    VIA_REQUIRE(commands);
    via_use *open = NULL;
    VIA_TRY(find_open(bridge, use, &open));

    via_vk_side *side = via_vk_side_of(bridge);
    via_vk_use_state *state = &side->uses[via_use_index(open)];
    recorder(side->exporter.device.vk, open, state, commands);
    state->parts_recorded++;
    return VIA_OK;
}

via_status via_vk_record_opening(via_bridge *bridge, const via_vk_use *use,
                                 VkCommandBuffer commands)
{
    VIA_TRY(via_bridge_enter(bridge));
    return via_bridge_leave(bridge, record(bridge, use, via_vk_record_prologue, commands));
}

via_status via_vk_record_closing(via_bridge *bridge, const via_vk_use *use,
                                 VkCommandBuffer commands)
{
    VIA_TRY(via_bridge_enter(bridge));
    return via_bridge_leave(bridge, record(bridge, use, via_vk_record_epilogue, commands));
}

static via_status end(via_bridge *bridge, const via_vk_use *use, bool submitted)
{
    via_use *open = NULL;
    VIA_TRY(find_open(bridge, use, &open));

    const via_vk_use_state *state = &via_vk_side_of(bridge)->uses[via_use_index(open)];
    if (submitted && (state->steps & (VIA_VK_UPLOAD | VIA_VK_DOWNLOAD)) &&
        state->parts_recorded < 2)
        via_log(&bridge->logger, VIA_LOG_WARNING,
                "a staged use was committed without its copies; record it with "
                "via_vk_record_opening and via_vk_record_closing");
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
