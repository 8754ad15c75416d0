#include "bench/cases/work.h"

#include "os/clock.h"

#include <inttypes.h>

const work_desc work_tiny_draw = {.size = sizeof(uint32_t) * WORK_TINY_SIDE * WORK_TINY_SIDE,
                                  .draws = true};

const via_point_style work_style = {
    .to_x = {1, 0, 0, 0.5F},
    .to_y = {0, 1, 0, 0.5F},
    .to_depth = {0, 0, 1, 1},
    .width = WORK_TINY_SIDE,
    .height = WORK_TINY_SIDE,
    .nearest = 0.5F,
    .blend = VIA_BLEND_DEPTH,
};

work_desc work_tiny_copy(bool on_copy_lane)
{
    return (work_desc){
        work_tiny_draw.size, {WORK_TINY_SIDE, WORK_TINY_SIDE}, .on_copy_lane = on_copy_lane};
}

static bool copies(const work_desc *desc)
{
    return desc->copied.width != 0;
}

static const via_kit_image *checked_image(const work *work)
{
    return copies(&work->desc) ? &work->copy_target : &work->draw_target;
}

via_status work_wait_for_fence(const work *work)
{
    const via_kit *kit = work->kit;
    VIA_TRY(
        VIA_KIT(kit, vkWaitForFences, 1, &work->fence, VK_TRUE, kit->timeout_ms * VIA_NS_PER_MS));
    return VIA_KIT(kit, vkResetFences, 1, &work->fence);
}

static via_status run_once(const work *work)
{
    const via_kit *kit = work->kit;
    const VkCommandBuffer *commands = &work->commands[WORK_RECORDINGS];
    VIA_TRY(VIA_VK(&kit->vk, vkEndCommandBuffer, *commands));
    VIA_TRY(via_kit_submit(kit, &VIA_DESC(via_vk_submit_desc, .queue = work->queue.queue,
                                          .command_buffers = commands, .command_buffer_count = 1,
                                          .fence = work->fence)));
    return work_wait_for_fence(work);
}

static via_status create_copy_target(work *work)
{
    VIA_TRY(via_kit_create_image(work->kit, VIA_PICTURE_FORMAT, work->desc.copied,
                                 VK_IMAGE_USAGE_TRANSFER_SRC_BIT | VK_IMAGE_USAGE_TRANSFER_DST_BIT,
                                 &work->copy_target));
    VkCommandBuffer commands = work->commands[WORK_RECORDINGS];
    VIA_TRY(via_kit_begin(work->kit, 0, commands));
    via_kit_transition(work->kit, commands, work->copy_target.handle, VK_IMAGE_LAYOUT_UNDEFINED,
                       VK_IMAGE_LAYOUT_GENERAL);
    return run_once(work);
}

static via_status create_draw_target(work *work)
{
    VIA_TRY(via_kit_create_image(
        work->kit, VIA_PICTURE_FORMAT, (VkExtent2D){WORK_TINY_SIDE, WORK_TINY_SIDE},
        VK_IMAGE_USAGE_TRANSFER_SRC_BIT | VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT, &work->draw_target));
    VIA_TRY(via_point_pass_create(work->kit, VIA_BLEND_DEPTH, &work->pass));
    return via_point_pass_attach(work->kit, &work->pass, &work->draw_target);
}

via_status work_create(const via_kit *kit, work_desc desc, work *created)
{
    *created = (work){
        .kit = kit,
        .desc = desc,
        .queue = desc.on_copy_lane ? kit->info.copy : kit->info.graphics,
    };
    VkFenceCreateInfo fence = {.sType = VK_STRUCTURE_TYPE_FENCE_CREATE_INFO};
    VIA_TRY(VIA_KIT(kit, vkCreateFence, &fence, NULL, &created->fence));
    VIA_TRY(via_kit_create_commands(kit, created->queue.family, VIA_COUNT(created->commands),
                                    &created->pool, created->commands));
    if (copies(&desc))
        VIA_TRY(create_copy_target(created));
    if (desc.draws)
        VIA_TRY(create_draw_target(created));

    VkExtent2D size = checked_image(created)->size;
    return via_kit_create_buffer(kit, sizeof(uint32_t) * size.width * size.height, 0, true,
                                 &created->readback);
}

void work_destroy(work *work)
{
    const via_kit *kit = work->kit;
    if (!kit)
        return;

    via_kit_destroy_buffer(kit, &work->readback);
    via_point_pass_destroy(kit, &work->pass);
    via_kit_destroy_image(kit, &work->draw_target);
    via_kit_destroy_image(kit, &work->copy_target);
    kit->vk.vkDestroyCommandPool(kit->device, work->pool, NULL);
    kit->vk.vkDestroyFence(kit->device, work->fence, NULL);
}

static uint32_t colour_of(uint64_t frame)
{
    return (uint32_t)frame | VIA_COLOUR(0, 0, 128, 255);
}

/* Pixels all get the frame's colour. Points get it too, and sit at the origin. */
via_fill_job work_job(const work_desc *desc, void *memory, uint64_t frame)
{
    uint32_t rest = copies(desc) ? colour_of(frame) : 0;
    return (via_fill_job){
        .value = {{rest, rest, rest, colour_of(frame)}},
        .memory = memory,
        .count = desc->size / sizeof(via_words),
    };
}

via_vk_access work_access(const work *work, via_resource resource)
{
    via_vk_access access = {.resource = resource};
    if (copies(&work->desc)) {
        access.stages |= VK_PIPELINE_STAGE_TRANSFER_BIT;
        access.access |= VK_ACCESS_TRANSFER_READ_BIT;
    }
    if (work->desc.draws) {
        access.stages |= VK_PIPELINE_STAGE_VERTEX_INPUT_BIT;
        access.access |= VK_ACCESS_VERTEX_ATTRIBUTE_READ_BIT;
    }
    return access;
}

static void record_copy(const work *work, VkBuffer buffer, VkCommandBuffer commands)
{
    const via_vk_table *vk = &work->kit->vk;
    VkMemoryBarrier after_last_copy = {VK_STRUCTURE_TYPE_MEMORY_BARRIER, NULL,
                                       VK_ACCESS_TRANSFER_WRITE_BIT, VK_ACCESS_TRANSFER_WRITE_BIT};
    if (work->desc.overlaps)
        vk->vkCmdPipelineBarrier(commands, VK_PIPELINE_STAGE_TRANSFER_BIT,
                                 VK_PIPELINE_STAGE_TRANSFER_BIT, 0, 1, &after_last_copy, 0, NULL, 0,
                                 NULL);

    VkBufferImageCopy region = via_kit_whole_image(&work->copy_target);
    vk->vkCmdCopyBufferToImage(commands, buffer, work->copy_target.handle, VK_IMAGE_LAYOUT_GENERAL,
                               1, &region);
}

void work_record(const work *work, VkBuffer buffer, VkCommandBuffer commands)
{
    if (copies(&work->desc))
        record_copy(work, buffer, commands);
    if (work->desc.draws)
        via_point_pass_record(work->kit, &work->pass, buffer, WORK_DRAWN_POINTS, &work_style,
                              commands);
}

via_status work_prepare(const work *work, via_bridge *bridge, via_resource resource, uint32_t index)
{
    VkBuffer buffer = NULL;
    VkCommandBuffer commands = work->commands[index];
    VIA_TRY(via_vk_get_buffer(bridge, resource, &buffer));
    VIA_TRY(via_kit_begin(work->kit, VK_COMMAND_BUFFER_USAGE_SIMULTANEOUS_USE_BIT, commands));
    work_record(work, buffer, commands);
    return VIA_VK(&work->kit->vk, vkEndCommandBuffer, commands);
}

via_status work_submit(const work *work, via_bridge *bridge, const via_vk_access *accesses,
                       uint32_t count, uint32_t index)
{
    return via_vk_submit(bridge, &VIA_DESC(via_vk_submit_desc, .queue = work->queue.queue,
                                           .accesses = accesses, .access_count = count,
                                           .command_buffers = &work->commands[index],
                                           .command_buffer_count = 1));
}

via_status work_check(const work *work, uint64_t frame)
{
    const via_kit *kit = work->kit;
    const via_kit_image *image = checked_image(work);
    VkCommandBuffer commands = work->commands[WORK_RECORDINGS];
    VkBufferImageCopy region = via_kit_whole_image(image);

    VIA_TRY(via_kit_begin(kit, 0, commands));
    via_kit_barrier(kit, commands);
    kit->vk.vkCmdCopyImageToBuffer(commands, image->handle, VK_IMAGE_LAYOUT_GENERAL,
                                   work->readback.handle, 1, &region);
    via_kit_barrier(kit, commands);
    VIA_TRY(run_once(work));

    size_t count = copies(&work->desc) ? (size_t)image->size.width * image->size.height : 1;
    return work_check_pixels(work->readback.host, count, frame);
}

via_status work_check_pixels(const uint32_t *pixels, size_t count, uint64_t frame)
{
    for (size_t i = 0; i < count; i++) {
        if (pixels[i] != colour_of(frame))
            return VIA_FAIL(VIA_ERROR_DRIVER, "pixel %zu of frame %" PRIu64 " is %#x, not %#x", i,
                            frame, pixels[i], colour_of(frame));
    }
    return VIA_OK;
}
