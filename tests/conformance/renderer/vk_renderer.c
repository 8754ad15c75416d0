#include "tests/conformance/renderer/vk_renderer.h"

#include "base/layout.h"

#include <stdlib.h>

via_status vk_painter_begin(painter *base, bool copy_lane, VkCommandBuffer *commands)
{
    const vk_painter *painter = (vk_painter *)base;
    const vk_lane *lane = &painter->lanes[copy_lane];
    if (lane->submitted >= VK_PAINTER_COMMANDS)
        VIA_TRY(via_kit_wait(&painter->kit, lane->progress,
                             lane->submitted + 1 - VK_PAINTER_COMMANDS, "an earlier copy"));
    *commands = lane->commands[lane->submitted % VK_PAINTER_COMMANDS];
    return via_kit_begin(&painter->kit, VK_COMMAND_BUFFER_USAGE_ONE_TIME_SUBMIT_BIT, *commands);
}

static VkImageLayout layout_for(const painter_copy *copy)
{
    return copy->store ? VK_IMAGE_LAYOUT_TRANSFER_DST_OPTIMAL
                       : VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL;
}

static via_status record_image_copy(const vk_painter *painter, const painter_copy *copy,
                                    const via_resource_info *info, VkCommandBuffer commands)
{
    const via_vk_table *vk = &painter->kit.vk;
    VkImageAspectFlags aspect = info->format == VIA_FORMAT_D32_FLOAT ? VK_IMAGE_ASPECT_DEPTH_BIT
                                                                     : VK_IMAGE_ASPECT_COLOR_BIT;
    VkImage image = NULL;
    VIA_TRY(via_vk_get_image(painter->base.bridge, copy->resource, &image, NULL));

    for (uint32_t index = 0; index < info->levels; index++) {
        via_level level = via_level_of(info, index);
        VkBufferImageCopy region = {
            .bufferOffset = copy->tray_offset + level.offset,
            .imageSubresource = {aspect, index, 0, via_layer_count(info)},
            .imageExtent = {level.width, level.height, level.depth / via_layer_count(info)},
        };
        if (copy->store)
            vk->vkCmdCopyBufferToImage(commands, painter->tray.handle, image, layout_for(copy), 1,
                                       &region);
        else
            vk->vkCmdCopyImageToBuffer(commands, image, layout_for(copy), painter->tray.handle, 1,
                                       &region);
    }
    return VIA_OK;
}

static via_status record_copy(const vk_painter *painter, const vk_lane *lane,
                              const painter_copy *copy, VkCommandBuffer commands)
{
    const via_vk_table *vk = &painter->kit.vk;
    VkBufferCopy half = {0, PAINTER_BALLAST_SIZE, PAINTER_BALLAST_SIZE};
    for (uint32_t i = 0; i < copy->stall; i++) {
        vk->vkCmdCopyBuffer(commands, lane->ballast.handle, lane->ballast.handle, 1, &half);
        via_kit_barrier(&painter->kit, commands);
    }

    const via_resource_info *info = NULL;
    VIA_TRY(via_resource_get_info(painter->base.bridge, copy->resource, &info));
    if (info->shape != VIA_SHAPE_BUFFER)
        return record_image_copy(painter, copy, info, commands);

    VkBuffer buffer = NULL;
    VIA_TRY(via_vk_get_buffer(painter->base.bridge, copy->resource, &buffer));
    if (copy->shift != 0)
        vk->vkCmdCopyBuffer(commands, buffer, buffer, 1,
                            &(VkBufferCopy){copy->offset, copy->offset + copy->shift, copy->size});
    else if (copy->store)
        vk->vkCmdCopyBuffer(commands, painter->tray.handle, buffer, 1,
                            &(VkBufferCopy){copy->tray_offset, copy->offset, copy->size});
    else
        vk->vkCmdCopyBuffer(commands, buffer, painter->tray.handle, 1,
                            &(VkBufferCopy){copy->offset, copy->tray_offset, copy->size});
    return VIA_OK;
}

/* The tray's own barrier. It orders nothing that the bridge has to. */
static void publish_tray(const vk_painter *painter, VkCommandBuffer commands)
{
    VkBufferMemoryBarrier barrier = {
        .sType = VK_STRUCTURE_TYPE_BUFFER_MEMORY_BARRIER,
        .srcAccessMask = VK_ACCESS_TRANSFER_WRITE_BIT,
        .dstAccessMask = VK_ACCESS_HOST_READ_BIT,
        .srcQueueFamilyIndex = VK_QUEUE_FAMILY_IGNORED,
        .dstQueueFamilyIndex = VK_QUEUE_FAMILY_IGNORED,
        .buffer = painter->tray.handle,
        .size = VK_WHOLE_SIZE,
    };
    painter->kit.vk.vkCmdPipelineBarrier(commands, VK_PIPELINE_STAGE_TRANSFER_BIT,
                                         VK_PIPELINE_STAGE_HOST_BIT, 0, 0, NULL, 1, &barrier, 0,
                                         NULL);
}

via_status vk_painter_submit(painter *base, bool copy_lane, const via_vk_access *accesses,
                             uint32_t count)
{
    vk_painter *painter = (vk_painter *)base;
    vk_lane *lane = &painter->lanes[copy_lane];
    VkCommandBuffer commands = lane->commands[lane->submitted % VK_PAINTER_COMMANDS];
    publish_tray(painter, commands);
    VIA_TRY(VIA_VK(&painter->kit.vk, vkEndCommandBuffer, commands));

    via_vk_semaphore done = {lane->progress, lane->submitted + 1, 0};
    VIA_TRY(via_vk_submit(base->bridge,
                          &VIA_DESC(via_vk_submit_desc, .queue = lane->queue.queue,
                                    .accesses = accesses, .access_count = count,
                                    .command_buffers = &commands, .command_buffer_count = 1,
                                    .signals = &done, .signal_count = 1)));
    lane->submitted++;
    return VIA_OK;
}

static via_status copy(painter *base, const painter_copy *copies, uint32_t count)
{
    const vk_painter *painter = (vk_painter *)base;
    bool copy_lane = copies[0].copy_lane;
    VkCommandBuffer commands = NULL;
    VIA_TRY(vk_painter_begin(base, copy_lane, &commands));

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
        via_status status = record_copy(painter, &painter->lanes[copy_lane], &copies[i], commands);
        if (status != VIA_OK)
            return via_first_failure(status,
                                     VIA_VK(&painter->kit.vk, vkEndCommandBuffer, commands));
    }
    return vk_painter_submit(base, copy_lane, accesses, count);
}

static via_status submit_by_hand(const vk_painter *painter, vk_lane *lane, const via_vk_use *use,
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
    VIA_TRY(VIA_VK(&painter->kit.vk, vkQueueSubmit, lane->queue.queue, 1, &info, NULL));
    lane->submitted++;
    return VIA_OK;
}

via_status vk_painter_submit_use(painter *base, const via_vk_use *use, const painter_copy *copy)
{
    vk_painter *painter = (vk_painter *)base;
    vk_lane *lane = &painter->lanes[copy && copy->copy_lane];
    VkCommandBuffer commands = NULL;
    VIA_TRY(vk_painter_begin(base, copy && copy->copy_lane, &commands));

    VIA_TRY(via_vk_record_opening(base->bridge, use, commands));
    if (copy)
        VIA_TRY(record_copy(painter, lane, copy, commands));
    VIA_TRY(via_vk_record_closing(base->bridge, use, commands));
    publish_tray(painter, commands);
    VIA_TRY(VIA_VK(&painter->kit.vk, vkEndCommandBuffer, commands));
    return submit_by_hand(painter, lane, use, commands);
}

static via_status finish(painter *base)
{
    const vk_painter *painter = (vk_painter *)base;
    for (size_t i = 0; i < VIA_COUNT(painter->lanes); i++)
        VIA_TRY(via_kit_wait(&painter->kit, painter->lanes[i].progress, painter->lanes[i].submitted,
                             "the case's copies"));
    return VIA_OK;
}

static via_status hold(painter *base, const via_resource *resources, uint32_t count)
{
    via_vk_access accesses[VIA_MAX_BATCH];
    for (uint32_t i = 0; i < count; i++)
        accesses[i] = (via_vk_access){.resource = resources[i]};
    return via_vk_begin(base->bridge, accesses, count, NULL, &((vk_painter *)base)->held);
}

static via_status let_go(painter *base)
{
    const via_vk_use *use = &((vk_painter *)base)->held;
    VIA_TRY(vk_painter_submit_use(base, use, NULL));
    return via_vk_commit(base->bridge, use);
}

static void destroy(painter *base)
{
    vk_painter *painter = (vk_painter *)base;
    const via_kit *kit = &painter->kit;
    (void)via_kit_drain(kit);

    for (size_t i = 0; i < VIA_COUNT(painter->lanes); i++) {
        kit->vk.vkDestroyCommandPool(kit->device, painter->lanes[i].pool, NULL);
        kit->vk.vkDestroySemaphore(kit->device, painter->lanes[i].progress, NULL);
        via_kit_destroy_buffer(kit, &painter->lanes[i].ballast);
    }
    via_kit_destroy_buffer(kit, &painter->tray);
    free(painter);
}

static via_status create_lane(const via_kit *kit, via_vk_queue queue, vk_lane *lane)
{
    lane->queue = queue;
    VIA_TRY(via_kit_create_timeline(kit, NULL, &lane->progress));
    VIA_TRY(via_kit_create_buffer(kit, 2 * PAINTER_BALLAST_SIZE, 0, false, &lane->ballast));
    return via_kit_create_commands(kit, queue.family, VK_PAINTER_COMMANDS, &lane->pool,
                                   lane->commands);
}

via_status vk_painter_create(via_bridge *bridge, painter **created)
{
    static const painter_ops ops = {destroy, copy, finish, hold, let_go};
    vk_painter *painter = calloc(1, sizeof *painter);
    if (!painter)
        return VIA_NO_MEMORY("the painter");
    painter->base = (struct painter){&ops, bridge, NULL};
    *created = &painter->base;

    via_kit *kit = &painter->kit;
    via_kit_init(kit, bridge);
    VIA_TRY(via_kit_create_buffer(kit, PAINTER_TRAY_SIZE, 0, true, &painter->tray));
    painter->base.tray = painter->tray.host;
    VIA_TRY(create_lane(kit, kit->info.graphics, &painter->lanes[0]));
    return create_lane(kit, kit->info.copy, &painter->lanes[1]);
}
