#include "vk/barriers/prologue_epilogue.h"

#include "vk/resources/resource.h"

#define TRANSFERS (VK_ACCESS_TRANSFER_READ_BIT | VK_ACCESS_TRANSFER_WRITE_BIT)

static void record_copy(const via_vk_table *vk, const via_resource_state *state, bool upload,
                        VkCommandBuffer commands)
{
    const via_vk_resource *resource = state->storage;
    VkBuffer mirror = resource->mirror.buffer;
    if (resource->own.buffer) {
        vk->vkCmdCopyBuffer(commands, upload ? mirror : resource->own.buffer,
                            upload ? resource->own.buffer : mirror, 1,
                            &(VkBufferCopy){.size = state->info.size});
        return;
    }

    VkBufferImageCopy regions[VIA_MAX_LEVELS];
    via_vk_image_regions(&state->info, regions);
    if (upload)
        vk->vkCmdCopyBufferToImage(commands, mirror, resource->own.image, VK_IMAGE_LAYOUT_GENERAL,
                                   via_level_count(&state->info), regions);
    else
        vk->vkCmdCopyImageToBuffer(commands, resource->own.image, VK_IMAGE_LAYOUT_GENERAL, mirror,
                                   via_level_count(&state->info), regions);
}

/* An upload replaces everything, so the image's old layout and contents do not matter. */
static void record_upload(const via_vk_table *vk, const via_resource_state *resource,
                          VkCommandBuffer commands)
{
    VkMemoryBarrier memory = {VK_STRUCTURE_TYPE_MEMORY_BARRIER, NULL,
                              VK_ACCESS_MEMORY_WRITE_BIT | VK_ACCESS_HOST_WRITE_BIT, TRANSFERS};
    VkImageMemoryBarrier image =
        via_vk_image_barrier(resource, VK_IMAGE_LAYOUT_UNDEFINED, VK_IMAGE_LAYOUT_GENERAL);
    image.dstAccessMask = VK_ACCESS_TRANSFER_WRITE_BIT;

    vk->vkCmdPipelineBarrier(
        commands, VK_PIPELINE_STAGE_ALL_COMMANDS_BIT | VK_PIPELINE_STAGE_HOST_BIT,
        VK_PIPELINE_STAGE_TRANSFER_BIT, 0, 1, &memory, 0, NULL, image.image ? 1 : 0, &image);
    record_copy(vk, resource, true, commands);
}

void via_vk_record_prologue(const via_vk_table *vk, const via_use *use,
                            const via_vk_use_state *state, VkCommandBuffer commands)
{
    for (uint32_t i = 0; i < use->batch.count; i++) {
        if (state->keys[i].steps & VIA_VK_UPLOAD)
            record_upload(vk, via_batch_resource(&use->batch, i), commands);
    }
    via_vk_dependency_record(vk, &state->opening, commands);
}

void via_vk_record_epilogue(const via_vk_table *vk, const via_use *use,
                            const via_vk_use_state *state, VkCommandBuffer commands)
{
    via_vk_dependency_record(vk, &state->closing, commands);
    if (!(state->steps & VIA_VK_DOWNLOAD))
        return;

    for (uint32_t i = 0; i < use->batch.count; i++) {
        if (state->keys[i].steps & VIA_VK_DOWNLOAD)
            record_copy(vk, via_batch_resource(&use->batch, i), false, commands);
    }
    VkMemoryBarrier to_host = {VK_STRUCTURE_TYPE_MEMORY_BARRIER, NULL, VK_ACCESS_TRANSFER_WRITE_BIT,
                               VK_ACCESS_HOST_READ_BIT | VK_ACCESS_HOST_WRITE_BIT};
    vk->vkCmdPipelineBarrier(commands, VK_PIPELINE_STAGE_TRANSFER_BIT, VK_PIPELINE_STAGE_HOST_BIT,
                             0, 1, &to_host, 0, NULL, 0, NULL);
}

uint64_t via_vk_bytes_staged(const via_use *use, const via_vk_use_state *state)
{
    uint64_t bytes = 0;
    for (uint32_t i = 0; i < use->batch.count; i++) {
        size_t size = via_batch_resource(&use->batch, i)->info.size;
        bytes += (state->keys[i].steps & VIA_VK_UPLOAD) ? size : 0;
        bytes += (state->keys[i].steps & VIA_VK_DOWNLOAD) ? size : 0;
    }
    return bytes;
}
