#include "kit/vulkan.h"

#include "os/clock.h"

#define ANY_ACCESS (VK_ACCESS_MEMORY_READ_BIT | VK_ACCESS_MEMORY_WRITE_BIT)
#define TRANSFERS (VK_IMAGE_USAGE_TRANSFER_SRC_BIT | VK_IMAGE_USAGE_TRANSFER_DST_BIT)
#define MOST_SEMAPHORES 2

void via_kit_init(via_kit *kit, const via_bridge *bridge)
{
    kit->info = *via_vk_get_info(bridge);
    kit->device = kit->info.device;
    kit->timeout_ms = via_bridge_get_info(bridge)->timeout_ms;
    via_vk_table_load_instance(&kit->vk, kit->info.get_instance_proc_addr, kit->info.instance);
    via_vk_table_load_device(&kit->vk, kit->device);
    kit->vk.vkGetPhysicalDeviceMemoryProperties(kit->info.physical_device, &kit->memory);
}

via_status via_kit_allocate(const via_kit *kit, const VkMemoryRequirements *requirements, bool host,
                            const void *next, VkDeviceMemory *memory)
{
    VkMemoryAllocateInfo info = {
        .sType = VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO,
        .pNext = next,
        .allocationSize = requirements->size,
    };
    VIA_TRY(via_vk_choose_memory_type(&kit->memory, requirements->memoryTypeBits, host,
                                      &info.memoryTypeIndex));

    VkDeviceMemory allocated = NULL;
    VIA_TRY(VIA_KIT(kit, vkAllocateMemory, &info, NULL, &allocated));
    *memory = allocated;
    return VIA_OK;
}

static VkSharingMode sharing_mode(const via_kit *kit)
{
    bool one_family = kit->info.graphics.family == kit->info.copy.family;
    return one_family ? VK_SHARING_MODE_EXCLUSIVE : VK_SHARING_MODE_CONCURRENT;
}

via_status via_kit_create_buffer(const via_kit *kit, VkDeviceSize size, VkBufferUsageFlags usage,
                                 bool host, via_kit_buffer *buffer)
{
    VkBufferCreateInfo info = {
        .sType = VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO,
        .size = size,
        .usage = usage | VK_BUFFER_USAGE_TRANSFER_SRC_BIT | VK_BUFFER_USAGE_TRANSFER_DST_BIT,
        .sharingMode = sharing_mode(kit),
        .queueFamilyIndexCount = 2,
        .pQueueFamilyIndices = (uint32_t[]){kit->info.graphics.family, kit->info.copy.family},
    };
    VkBuffer handle = NULL;
    VIA_TRY(VIA_KIT(kit, vkCreateBuffer, &info, NULL, &handle));
    buffer->handle = handle;

    VkMemoryRequirements requirements;
    kit->vk.vkGetBufferMemoryRequirements(kit->device, handle, &requirements);
    VIA_TRY(via_kit_allocate(kit, &requirements, host, NULL, &buffer->memory));
    VIA_TRY(VIA_KIT(kit, vkBindBufferMemory, handle, buffer->memory, 0));
    return host ? VIA_KIT(kit, vkMapMemory, buffer->memory, 0, size, 0, &buffer->host) : VIA_OK;
}

void via_kit_destroy_buffer(const via_kit *kit, via_kit_buffer *buffer)
{
    kit->vk.vkDestroyBuffer(kit->device, buffer->handle, NULL);
    kit->vk.vkFreeMemory(kit->device, buffer->memory, NULL);
    *buffer = (via_kit_buffer){0};
}

static via_status create_image_view(const via_kit *kit, VkFormat format, via_kit_image *image)
{
    bool depth = format == VK_FORMAT_D32_SFLOAT;
    VkImageViewCreateInfo info = {
        .sType = VK_STRUCTURE_TYPE_IMAGE_VIEW_CREATE_INFO,
        .image = image->handle,
        .viewType = VK_IMAGE_VIEW_TYPE_2D,
        .format = format,
        .subresourceRange = {depth ? VK_IMAGE_ASPECT_DEPTH_BIT : VK_IMAGE_ASPECT_COLOR_BIT, 0, 1, 0,
                             1},
    };
    VkImageView view = NULL;
    VIA_TRY(VIA_KIT(kit, vkCreateImageView, &info, NULL, &view));
    image->view = view;
    return VIA_OK;
}

via_status via_kit_create_image(const via_kit *kit, VkFormat format, VkExtent2D size,
                                VkImageUsageFlags usage, via_kit_image *image)
{
    VkImageCreateInfo info = {
        .sType = VK_STRUCTURE_TYPE_IMAGE_CREATE_INFO,
        .imageType = VK_IMAGE_TYPE_2D,
        .format = format,
        .extent = {size.width, size.height, 1},
        .mipLevels = 1,
        .arrayLayers = 1,
        .samples = VK_SAMPLE_COUNT_1_BIT,
        .usage = usage,
        .sharingMode = (usage & TRANSFERS) ? sharing_mode(kit) : VK_SHARING_MODE_EXCLUSIVE,
        .queueFamilyIndexCount = 2,
        .pQueueFamilyIndices = (uint32_t[]){kit->info.graphics.family, kit->info.copy.family},
    };
    VkImage handle = NULL;
    VIA_TRY(VIA_KIT(kit, vkCreateImage, &info, NULL, &handle));
    image->handle = handle;
    image->size = size;

    VkMemoryRequirements requirements;
    kit->vk.vkGetImageMemoryRequirements(kit->device, handle, &requirements);
    VIA_TRY(via_kit_allocate(kit, &requirements, false, NULL, &image->memory));
    VIA_TRY(VIA_KIT(kit, vkBindImageMemory, handle, image->memory, 0));
    return (usage & ~(VkImageUsageFlags)TRANSFERS) ? create_image_view(kit, format, image) : VIA_OK;
}

void via_kit_destroy_image(const via_kit *kit, via_kit_image *image)
{
    kit->vk.vkDestroyImageView(kit->device, image->view, NULL);
    kit->vk.vkDestroyImage(kit->device, image->handle, NULL);
    kit->vk.vkFreeMemory(kit->device, image->memory, NULL);
    *image = (via_kit_image){0};
}

via_status via_kit_create_commands(const via_kit *kit, uint32_t family, uint32_t count,
                                   VkCommandPool *pool, VkCommandBuffer *commands)
{
    VkCommandPoolCreateInfo pool_info = {
        .sType = VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO,
        .flags = VK_COMMAND_POOL_CREATE_RESET_COMMAND_BUFFER_BIT,
        .queueFamilyIndex = family,
    };
    VkCommandPool created = NULL;
    VIA_TRY(VIA_KIT(kit, vkCreateCommandPool, &pool_info, NULL, &created));
    *pool = created;

    VkCommandBufferAllocateInfo info = {
        .sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO,
        .commandPool = created,
        .commandBufferCount = count,
    };
    return VIA_KIT(kit, vkAllocateCommandBuffers, &info, commands);
}

via_status via_kit_begin(const via_kit *kit, VkCommandBufferUsageFlags usage,
                         VkCommandBuffer commands)
{
    VkCommandBufferBeginInfo info = {
        .sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO,
        .flags = usage,
    };
    return VIA_VK(&kit->vk, vkBeginCommandBuffer, commands, &info);
}

via_status via_kit_create_timeline(const via_kit *kit, const void *next, VkSemaphore *semaphore)
{
    VkSemaphoreTypeCreateInfo type = {
        .sType = VK_STRUCTURE_TYPE_SEMAPHORE_TYPE_CREATE_INFO,
        .pNext = next,
        .semaphoreType = VK_SEMAPHORE_TYPE_TIMELINE,
    };
    VkSemaphoreCreateInfo info = {.sType = VK_STRUCTURE_TYPE_SEMAPHORE_CREATE_INFO, .pNext = &type};
    VkSemaphore created = NULL;
    VIA_TRY(VIA_KIT(kit, vkCreateSemaphore, &info, NULL, &created));
    *semaphore = created;
    return VIA_OK;
}

via_status via_kit_wait_for(const via_kit *kit, VkSemaphore timeline, uint64_t value,
                            uint32_t timeout_ms)
{
    if (value == 0)
        return VIA_OK;

    VkSemaphoreWaitInfo info = {
        .sType = VK_STRUCTURE_TYPE_SEMAPHORE_WAIT_INFO,
        .semaphoreCount = 1,
        .pSemaphores = &timeline,
        .pValues = &value,
    };
    return VIA_KIT(kit, vkWaitSemaphores, &info,
                   VIA_MIN(timeout_ms, kit->timeout_ms) * VIA_NS_PER_MS);
}

via_status via_kit_wait(const via_kit *kit, VkSemaphore timeline, uint64_t value, const char *what)
{
    via_status status = via_kit_wait_for(kit, timeline, value, kit->timeout_ms);
    if (status == VIA_ERROR_TIMEOUT)
        return VIA_FAIL(status, "waited %u ms for %s", kit->timeout_ms, what);
    return status;
}

via_status via_kit_submit(const via_kit *kit, const via_vk_submit_desc *desc)
{
    VkSemaphore waits[MOST_SEMAPHORES] = {0};
    VkSemaphore signals[MOST_SEMAPHORES] = {0};
    uint64_t wait_values[MOST_SEMAPHORES] = {0};
    uint64_t signal_values[MOST_SEMAPHORES] = {0};
    VkPipelineStageFlags stages[MOST_SEMAPHORES] = {0};
    for (uint32_t i = 0; i < desc->wait_count; i++) {
        waits[i] = desc->waits[i].semaphore;
        wait_values[i] = desc->waits[i].value;
        stages[i] = VK_PIPELINE_STAGE_ALL_COMMANDS_BIT;
    }
    for (uint32_t i = 0; i < desc->signal_count; i++) {
        signals[i] = desc->signals[i].semaphore;
        signal_values[i] = desc->signals[i].value;
    }

    VkTimelineSemaphoreSubmitInfo values = {
        .sType = VK_STRUCTURE_TYPE_TIMELINE_SEMAPHORE_SUBMIT_INFO,
        .waitSemaphoreValueCount = desc->wait_count,
        .pWaitSemaphoreValues = wait_values,
        .signalSemaphoreValueCount = desc->signal_count,
        .pSignalSemaphoreValues = signal_values,
    };
    VkSubmitInfo info = {
        .sType = VK_STRUCTURE_TYPE_SUBMIT_INFO,
        .pNext = &values,
        .waitSemaphoreCount = desc->wait_count,
        .pWaitSemaphores = waits,
        .pWaitDstStageMask = stages,
        .commandBufferCount = desc->command_buffer_count,
        .pCommandBuffers = desc->command_buffers,
        .signalSemaphoreCount = desc->signal_count,
        .pSignalSemaphores = signals,
    };
    return via_vk_queue_submit(&kit->vk, &kit->info, desc->queue, &info, desc->fence);
}

via_status via_kit_drain(const via_kit *kit)
{
    VIA_TRY(via_vk_queue_drain(&kit->vk, &kit->info, kit->info.copy.queue, kit->timeout_ms));
    return via_vk_queue_drain(&kit->vk, &kit->info, kit->info.graphics.queue, kit->timeout_ms);
}

void via_kit_barrier(const via_kit *kit, VkCommandBuffer commands)
{
    VkMemoryBarrier barrier = {
        .sType = VK_STRUCTURE_TYPE_MEMORY_BARRIER,
        .srcAccessMask = VK_ACCESS_MEMORY_WRITE_BIT,
        .dstAccessMask = ANY_ACCESS | VK_ACCESS_HOST_READ_BIT,
    };
    kit->vk.vkCmdPipelineBarrier(commands, VK_PIPELINE_STAGE_ALL_COMMANDS_BIT,
                                 VK_PIPELINE_STAGE_ALL_COMMANDS_BIT | VK_PIPELINE_STAGE_HOST_BIT, 0,
                                 1, &barrier, 0, NULL, 0, NULL);
}

void via_kit_transition(const via_kit *kit, VkCommandBuffer commands, VkImage image,
                        VkImageLayout from, VkImageLayout to)
{
    VkImageMemoryBarrier barrier = {
        .sType = VK_STRUCTURE_TYPE_IMAGE_MEMORY_BARRIER,
        .srcAccessMask = VK_ACCESS_MEMORY_WRITE_BIT,
        .dstAccessMask = ANY_ACCESS,
        .oldLayout = from,
        .newLayout = to,
        .srcQueueFamilyIndex = VK_QUEUE_FAMILY_IGNORED,
        .dstQueueFamilyIndex = VK_QUEUE_FAMILY_IGNORED,
        .image = image,
        .subresourceRange = {VK_IMAGE_ASPECT_COLOR_BIT, 0, 1, 0, 1},
    };
    kit->vk.vkCmdPipelineBarrier(commands, VK_PIPELINE_STAGE_ALL_COMMANDS_BIT,
                                 VK_PIPELINE_STAGE_ALL_COMMANDS_BIT, 0, 0, NULL, 0, NULL, 1,
                                 &barrier);
}

VkBufferImageCopy via_kit_whole_image(const via_kit_image *image)
{
    return (VkBufferImageCopy){
        .imageSubresource = {VK_IMAGE_ASPECT_COLOR_BIT, 0, 0, 1},
        .imageExtent = {image->size.width, image->size.height, 1},
    };
}
