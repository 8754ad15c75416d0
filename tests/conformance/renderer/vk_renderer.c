#include "tests/conformance/renderer/vk_renderer.h"

#include "base/layout.h"

#include <stdlib.h>

via_status vk_renderer_begin(renderer *base, bool copy_lane, VkCommandBuffer *commands)
{
    const vk_renderer *renderer = (vk_renderer *)base;
    const vk_lane *lane = &renderer->lanes[copy_lane];
    if (lane->submitted >= VK_RENDERER_COMMANDS)
        VIA_TRY(via_kit_wait(&renderer->kit, lane->progress,
                             lane->submitted + 1 - VK_RENDERER_COMMANDS, "an earlier copy"));
    *commands = lane->commands[lane->submitted % VK_RENDERER_COMMANDS];
    return via_kit_begin(&renderer->kit, VK_COMMAND_BUFFER_USAGE_ONE_TIME_SUBMIT_BIT, *commands);
}

static VkImageLayout layout_for(const renderer_copy *copy)
{
    return copy->store ? VK_IMAGE_LAYOUT_TRANSFER_DST_OPTIMAL
                       : VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL;
}

static VkImageAspectFlags aspect_of(via_format format, uint32_t plane)
{
    if (format == VIA_FORMAT_NV12)
        return plane ? VK_IMAGE_ASPECT_PLANE_1_BIT : VK_IMAGE_ASPECT_PLANE_0_BIT;
    if (via_format_has_stencil(format) && plane)
        return VK_IMAGE_ASPECT_STENCIL_BIT;
    return via_format_is_depth(format) ? VK_IMAGE_ASPECT_DEPTH_BIT : VK_IMAGE_ASPECT_COLOR_BIT;
}

static via_status record_image_copy(const vk_renderer *renderer, const renderer_copy *copy,
                                    const via_resource_info *info, VkCommandBuffer commands)
{
    const via_vk_table *vk = &renderer->kit.vk;
    bool planar = via_format_is(info->format, VIA_LAYOUT_PLANAR);
    VkImage image = NULL;
    VIA_TRY(via_vk_get_image(renderer->base.bridge, copy->resource, &image, NULL));

    for (uint32_t index = 0; index < via_level_count(info); index++) {
        via_level level = via_level_of(info, index);
        VkBufferImageCopy region = {
            .bufferOffset = copy->host_buffer_offset + level.offset,
            .imageSubresource = {aspect_of(info->format, index), planar ? 0 : index, 0,
                                 via_layer_count(info)},
            .imageExtent = {level.texel_width, level.texel_height,
                            level.depth / via_layer_count(info)},
        };
        if (copy->store)
            vk->vkCmdCopyBufferToImage(commands, renderer->host_buffer.handle, image,
                                       layout_for(copy), 1, &region);
        else
            vk->vkCmdCopyImageToBuffer(commands, image, layout_for(copy),
                                       renderer->host_buffer.handle, 1, &region);
    }
    return VIA_OK;
}

static via_status record_copy(const vk_renderer *renderer, const vk_lane *lane,
                              const renderer_copy *copy, VkCommandBuffer commands)
{
    const via_vk_table *vk = &renderer->kit.vk;
    VkBufferCopy half = {0, RENDERER_BALLAST_SIZE, RENDERER_BALLAST_SIZE};
    for (uint32_t i = 0; i < copy->stall; i++) {
        vk->vkCmdCopyBuffer(commands, lane->ballast.handle, lane->ballast.handle, 1, &half);
        via_kit_barrier(&renderer->kit, commands);
    }

    const via_resource_info *info = NULL;
    VIA_TRY(via_resource_get_info(renderer->base.bridge, copy->resource, &info));
    if (info->shape != VIA_SHAPE_BUFFER)
        return record_image_copy(renderer, copy, info, commands);

    VkBuffer buffer = NULL;
    VIA_TRY(via_vk_get_buffer(renderer->base.bridge, copy->resource, &buffer));
    if (copy->shift != 0)
        vk->vkCmdCopyBuffer(commands, buffer, buffer, 1,
                            &(VkBufferCopy){copy->offset, copy->offset + copy->shift, copy->size});
    else if (copy->store)
        vk->vkCmdCopyBuffer(commands, renderer->host_buffer.handle, buffer, 1,
                            &(VkBufferCopy){copy->host_buffer_offset, copy->offset, copy->size});
    else
        vk->vkCmdCopyBuffer(commands, buffer, renderer->host_buffer.handle, 1,
                            &(VkBufferCopy){copy->offset, copy->host_buffer_offset, copy->size});
    return VIA_OK;
}

/* Makes the host buffer's writes visible to the host. It must not order the shared resources, or it
 * would hide a barrier that the bridge left out. */
static void publish_host_buffer(const vk_renderer *renderer, VkCommandBuffer commands)
{
    VkBufferMemoryBarrier barrier = {
        .sType = VK_STRUCTURE_TYPE_BUFFER_MEMORY_BARRIER,
        .srcAccessMask = VK_ACCESS_TRANSFER_WRITE_BIT,
        .dstAccessMask = VK_ACCESS_HOST_READ_BIT,
        .srcQueueFamilyIndex = VK_QUEUE_FAMILY_IGNORED,
        .dstQueueFamilyIndex = VK_QUEUE_FAMILY_IGNORED,
        .buffer = renderer->host_buffer.handle,
        .size = VK_WHOLE_SIZE,
    };
    renderer->kit.vk.vkCmdPipelineBarrier(commands, VK_PIPELINE_STAGE_TRANSFER_BIT,
                                          VK_PIPELINE_STAGE_HOST_BIT, 0, 0, NULL, 1, &barrier, 0,
                                          NULL);
}

via_status vk_renderer_submit(renderer *base, bool copy_lane, const via_vk_access *accesses,
                              uint32_t count)
{
    vk_renderer *renderer = (vk_renderer *)base;
    vk_lane *lane = &renderer->lanes[copy_lane];
    VkCommandBuffer commands = lane->commands[lane->submitted % VK_RENDERER_COMMANDS];
    publish_host_buffer(renderer, commands);
    VIA_TRY(VIA_VK(&renderer->kit.vk, vkEndCommandBuffer, commands));

    via_vk_semaphore done = {lane->progress, lane->submitted + 1, 0};
    VIA_TRY(via_vk_submit(base->bridge,
                          &VIA_DESC(via_vk_submit_desc, .queue = lane->queue.queue,
                                    .accesses = accesses, .access_count = count,
                                    .command_buffers = &commands, .command_buffer_count = 1,
                                    .signals = &done, .signal_count = 1)));
    lane->submitted++;
    return VIA_OK;
}

static via_status copy(renderer *base, const renderer_copy *copies, uint32_t count)
{
    const vk_renderer *renderer = (vk_renderer *)base;
    bool copy_lane = copies[0].copy_lane;
    VkCommandBuffer commands = NULL;
    VIA_TRY(vk_renderer_begin(base, copy_lane, &commands));

    via_vk_access accesses[VIA_MAX_BATCH];
    for (uint32_t i = 0; i < count; i++) {
        accesses[i] = (via_vk_access){
            .resource = copies[i].resource,
            .stages = VK_PIPELINE_STAGE_TRANSFER_BIT,
            .access = (copies[i].store ? VK_ACCESS_TRANSFER_WRITE_BIT : 0U) |
                      (!copies[i].store || copies[i].shift ? VK_ACCESS_TRANSFER_READ_BIT : 0U),
            .layout = layout_for(&copies[i]),
            .flags = copies[i].discard ? VIA_VK_DISCARD : 0,
        };
        via_status status =
            record_copy(renderer, &renderer->lanes[copy_lane], &copies[i], commands);
        if (status != VIA_OK)
            return VIA_FIRST_FAILURE(status,
                                     VIA_VK(&renderer->kit.vk, vkEndCommandBuffer, commands));
    }
    return vk_renderer_submit(base, copy_lane, accesses, count);
}

static via_status submit_by_hand(const vk_renderer *renderer, vk_lane *lane, const via_vk_use *use,
                                 VkCommandBuffer commands)
{
    VkSemaphore signals[] = {use->signal_semaphore, lane->progress};
    uint64_t signal_values[] = {use->signal_value, lane->submitted + 1};
    VkTimelineSemaphoreSubmitInfo values = {
        .sType = VK_STRUCTURE_TYPE_TIMELINE_SEMAPHORE_SUBMIT_INFO,
        .waitSemaphoreValueCount = use->wait_count,
        .pWaitSemaphoreValues = use->wait_values,
        .signalSemaphoreValueCount = VIA_COUNT(signal_values),
        .pSignalSemaphoreValues = signal_values,
    };
    VkSubmitInfo info = {
        .sType = VK_STRUCTURE_TYPE_SUBMIT_INFO,
        .pNext = &values,
        .waitSemaphoreCount = use->wait_count,
        .pWaitSemaphores = use->wait_semaphores,
        .pWaitDstStageMask = use->wait_stages,
        .commandBufferCount = 1,
        .pCommandBuffers = &commands,
        .signalSemaphoreCount = VIA_COUNT(signal_values),
        .pSignalSemaphores = signals,
    };
    VIA_TRY(VIA_VK(&renderer->kit.vk, vkQueueSubmit, lane->queue.queue, 1, &info, NULL));
    lane->submitted++;
    return VIA_OK;
}

via_status vk_renderer_submit_use(renderer *base, const via_vk_use *use, const renderer_copy *copy)
{
    vk_renderer *renderer = (vk_renderer *)base;
    vk_lane *lane = &renderer->lanes[copy && copy->copy_lane];
    VkCommandBuffer commands = NULL;
    VIA_TRY(vk_renderer_begin(base, copy && copy->copy_lane, &commands));

    VIA_TRY(via_vk_record_opening(base->bridge, use, commands));
    if (copy)
        VIA_TRY(record_copy(renderer, lane, copy, commands));
    VIA_TRY(via_vk_record_closing(base->bridge, use, commands));
    return vk_renderer_submit_recorded(base, copy && copy->copy_lane, use);
}

via_status vk_renderer_submit_recorded(renderer *base, bool copy_lane, const via_vk_use *use)
{
    vk_renderer *renderer = (vk_renderer *)base;
    vk_lane *lane = &renderer->lanes[copy_lane];
    VkCommandBuffer commands = lane->commands[lane->submitted % VK_RENDERER_COMMANDS];
    publish_host_buffer(renderer, commands);
    VIA_TRY(VIA_VK(&renderer->kit.vk, vkEndCommandBuffer, commands));
    return submit_by_hand(renderer, lane, use, commands);
}

static via_status finish(renderer *base)
{
    const vk_renderer *renderer = (vk_renderer *)base;
    for (size_t i = 0; i < VIA_COUNT(renderer->lanes); i++)
        VIA_TRY(via_kit_wait(&renderer->kit, renderer->lanes[i].progress,
                             renderer->lanes[i].submitted, "the case's copies"));
    return VIA_OK;
}

static via_status hold(renderer *base, const via_resource *resources, uint32_t count)
{
    via_vk_access accesses[VIA_MAX_BATCH];
    for (uint32_t i = 0; i < count; i++)
        accesses[i] = (via_vk_access){.resource = resources[i]};
    return via_vk_begin(base->bridge, accesses, count, NULL, &((vk_renderer *)base)->held);
}

static via_status let_go(renderer *base)
{
    const via_vk_use *use = &((vk_renderer *)base)->held;
    VIA_TRY(vk_renderer_submit_use(base, use, NULL));
    return via_vk_commit(base->bridge, use);
}

static void destroy(renderer *base)
{
    vk_renderer *renderer = (vk_renderer *)base;
    const via_kit *kit = &renderer->kit;
    (void)via_kit_drain(kit);

    for (size_t i = 0; i < VIA_COUNT(renderer->lanes); i++) {
        kit->vk.vkDestroyCommandPool(kit->device, renderer->lanes[i].pool, NULL);
        kit->vk.vkDestroySemaphore(kit->device, renderer->lanes[i].progress, NULL);
        via_kit_destroy_buffer(kit, &renderer->lanes[i].ballast);
    }
    via_kit_destroy_buffer(kit, &renderer->host_buffer);
    free(renderer);
}

static via_status create_lane(const via_kit *kit, via_vk_queue queue, vk_lane *lane)
{
    lane->queue = queue;
    VIA_TRY(via_kit_create_timeline(kit, NULL, &lane->progress));
    VIA_TRY(via_kit_create_buffer(kit, 2 * RENDERER_BALLAST_SIZE, 0, false, &lane->ballast));
    return via_kit_create_commands(kit, queue.family, VK_RENDERER_COMMANDS, &lane->pool,
                                   lane->commands);
}

via_status vk_renderer_create(via_bridge *bridge, renderer **created)
{
    static const renderer_ops ops = {destroy, copy, finish, hold, let_go};
    vk_renderer *renderer = calloc(1, sizeof *renderer);
    if (!renderer)
        return VIA_NO_MEMORY("the renderer");
    renderer->base = (struct renderer){&ops, bridge, NULL};
    *created = &renderer->base;

    via_kit *kit = &renderer->kit;
    via_kit_init(kit, bridge);
    VIA_TRY(via_kit_create_buffer(kit, RENDERER_HOST_BUFFER_SIZE, 0, true, &renderer->host_buffer));
    renderer->base.host_buffer = renderer->host_buffer.host;
    VIA_TRY(create_lane(kit, kit->info.graphics, &renderer->lanes[0]));
    return create_lane(kit, kit->info.copy, &renderer->lanes[1]);
}
