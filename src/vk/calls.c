/* The public calls that hand resources to Vulkan and take them back. */
#include "interop/hand_over/trace.h"
#include "vk/shared_reads.h"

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

static via_status begin(via_bridge *bridge, const via_vk_access *accesses, uint32_t count,
                        VkQueue queue, via_vk_use *use)
{
    VIA_REQUIRE(use);
    via_use *opened = NULL;
    VIA_TRY(via_vk_prepare_and_open_use(bridge, (via_vk_access_list){accesses, count, false}, queue,
                                        &opened));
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

    const via_vk_use_state *state = via_vk_state_of(open);
    if (submitted && via_vk_missing_barriers(state))
        warn_of_missing_barriers(bridge, state);
    via_vk_close_use(bridge, open, submitted);
    return VIA_OK;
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
