#include "vk/barriers/dependency.h"

void via_vk_dependency_start(via_vk_dependency *dependency, bool synchronization2)
{
    dependency->synchronization2 = synchronization2;

    /* vkCmdPipelineBarrier needs stages even when it has no barriers. */
    dependency->original = (via_vk_barriers){
        .source_stages = VK_PIPELINE_STAGE_TOP_OF_PIPE_BIT,
        .destination_stages = VK_PIPELINE_STAGE_BOTTOM_OF_PIPE_BIT,
        .memory = &dependency->memory,
        .buffers = dependency->buffers,
        .images = dependency->images,
    };
    dependency->info = (VkDependencyInfo){
        .sType = VK_STRUCTURE_TYPE_DEPENDENCY_INFO,
        .pMemoryBarriers = &dependency->memory2,
        .pBufferMemoryBarriers = dependency->buffers2,
        .pImageMemoryBarriers = dependency->images2,
    };
}

/* Without synchronization2, all the barriers share one pair of stage masks. */
static void add_stages(via_vk_barriers *barriers, via_vk_scope before, via_vk_scope after)
{
    if (barriers->memory_count + barriers->buffer_count + barriers->image_count == 0)
        barriers->source_stages = barriers->destination_stages = 0;
    barriers->source_stages |= (VkPipelineStageFlags)before.stages;
    barriers->destination_stages |= (VkPipelineStageFlags)after.stages;
}

void via_vk_dependency_set_memory(via_vk_dependency *dependency, via_vk_scope before,
                                  via_vk_scope after)
{
    if (dependency->synchronization2) {
        dependency->memory2 = (VkMemoryBarrier2){VK_STRUCTURE_TYPE_MEMORY_BARRIER_2,
                                                 NULL,
                                                 before.stages,
                                                 before.access,
                                                 after.stages,
                                                 after.access};
        dependency->info.memoryBarrierCount = 1;
        return;
    }

    add_stages(&dependency->original, before, after);
    dependency->memory =
        (VkMemoryBarrier){VK_STRUCTURE_TYPE_MEMORY_BARRIER, NULL, (VkAccessFlags)before.access,
                          (VkAccessFlags)after.access};
    dependency->original.memory_count = 1;
}

void via_vk_dependency_add_buffer(via_vk_dependency *dependency, via_vk_scope before,
                                  via_vk_scope after, VkBufferMemoryBarrier barrier)
{
    if (dependency->synchronization2) {
        dependency->buffers2[dependency->info.bufferMemoryBarrierCount++] =
            (VkBufferMemoryBarrier2){
                .sType = VK_STRUCTURE_TYPE_BUFFER_MEMORY_BARRIER_2,
                .srcStageMask = before.stages,
                .srcAccessMask = before.access,
                .dstStageMask = after.stages,
                .dstAccessMask = after.access,
                .srcQueueFamilyIndex = barrier.srcQueueFamilyIndex,
                .dstQueueFamilyIndex = barrier.dstQueueFamilyIndex,
                .buffer = barrier.buffer,
                .offset = barrier.offset,
                .size = barrier.size,
            };
        return;
    }

    add_stages(&dependency->original, before, after);
    barrier.srcAccessMask = (VkAccessFlags)before.access;
    barrier.dstAccessMask = (VkAccessFlags)after.access;
    dependency->buffers[dependency->original.buffer_count++] = barrier;
}

void via_vk_dependency_add_image(via_vk_dependency *dependency, via_vk_scope before,
                                 via_vk_scope after, VkImageMemoryBarrier barrier)
{
    if (dependency->synchronization2) {
        dependency->images2[dependency->info.imageMemoryBarrierCount++] = (VkImageMemoryBarrier2){
            .sType = VK_STRUCTURE_TYPE_IMAGE_MEMORY_BARRIER_2,
            .srcStageMask = before.stages,
            .srcAccessMask = before.access,
            .dstStageMask = after.stages,
            .dstAccessMask = after.access,
            .oldLayout = barrier.oldLayout,
            .newLayout = barrier.newLayout,
            .srcQueueFamilyIndex = barrier.srcQueueFamilyIndex,
            .dstQueueFamilyIndex = barrier.dstQueueFamilyIndex,
            .image = barrier.image,
            .subresourceRange = barrier.subresourceRange,
        };
        return;
    }

    add_stages(&dependency->original, before, after);
    barrier.srcAccessMask = (VkAccessFlags)before.access;
    barrier.dstAccessMask = (VkAccessFlags)after.access;
    dependency->images[dependency->original.image_count++] = barrier;
}

void via_vk_dependency_record(const via_vk_table *vk, const via_vk_dependency *dependency,
                              VkCommandBuffer commands)
{
    const via_vk_barriers *barriers = &dependency->original;
    if (dependency->synchronization2)
        vk->vkCmdPipelineBarrier2(commands, &dependency->info);
    else
        vk->vkCmdPipelineBarrier(commands, barriers->source_stages, barriers->destination_stages, 0,
                                 barriers->memory_count, barriers->memory, barriers->buffer_count,
                                 barriers->buffers, barriers->image_count, barriers->images);
}
