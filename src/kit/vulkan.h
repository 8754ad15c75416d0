/* Vulkan helpers that the viewer, the benchmarks and the tests share. Each creation writes
 * its handle only on success, and each destruction accepts what was never made. */
#ifndef VIA_KIT_VULKAN_H
#define VIA_KIT_VULKAN_H

#include "vk/driver/queue.h"

typedef struct via_kit {
    via_vk_table vk;
    VkDevice device;
    via_vk_info info;
    VkPhysicalDeviceMemoryProperties memory;
    uint32_t timeout_ms;
} via_kit;

typedef struct via_kit_buffer {
    VkBuffer handle;
    VkDeviceMemory memory;
    void *host; /* if it is host-visible */
} via_kit_buffer;

typedef struct via_kit_image {
    VkImage handle;
    VkDeviceMemory memory;
    VkImageView view; /* unless it is only for transfers */
    VkExtent2D size;
} via_kit_image;

/* Calls a device function that takes the device first. */
#define VIA_KIT(kit, name, ...) VIA_VK(&(kit)->vk, name, (kit)->device, __VA_ARGS__)

void via_kit_init(via_kit *kit, const via_bridge *bridge);

/* `next` extends the VkMemoryAllocateInfo. */
via_status via_kit_allocate(const via_kit *kit, const VkMemoryRequirements *requirements, bool host,
                            const void *next, VkDeviceMemory *memory);

/* Buffers and images can be used on both of the bridge's queues. */
via_status via_kit_create_buffer(const via_kit *kit, VkDeviceSize size, VkBufferUsageFlags usage,
                                 bool host, via_kit_buffer *buffer);
void via_kit_destroy_buffer(const via_kit *kit, via_kit_buffer *buffer);
via_status via_kit_create_image(const via_kit *kit, VkFormat format, VkExtent2D size,
                                VkImageUsageFlags usage, via_kit_image *image);
void via_kit_destroy_image(const via_kit *kit, via_kit_image *image);

via_status via_kit_create_commands(const via_kit *kit, uint32_t family, uint32_t count,
                                   VkCommandPool *pool, VkCommandBuffer *commands);
via_status via_kit_begin(const via_kit *kit, VkCommandBufferUsageFlags usage,
                         VkCommandBuffer commands);

/* `next` extends the VkSemaphoreCreateInfo. */
via_status via_kit_create_timeline(const via_kit *kit, const void *next, VkSemaphore *semaphore);
via_status via_kit_wait(const via_kit *kit, VkSemaphore timeline, uint64_t value, const char *what);

/* Submits with at most two waits and two signals, under the queue's lock. */
via_status via_kit_submit(const via_kit *kit, const via_vk_submit_desc *desc);

via_status via_kit_wait_for(const via_kit *kit, VkSemaphore timeline, uint64_t value,
                            uint32_t timeout_ms);

/* Waits for both queues, as via_vk_queue_drain does. */
via_status via_kit_drain(const via_kit *kit);

/* Orders all earlier commands and their writes before all later ones, and before the host. */
void via_kit_barrier(const via_kit *kit, VkCommandBuffer commands);

/* The same, for a colour image that changes its layout. */
void via_kit_transition(const via_kit *kit, VkCommandBuffer commands, VkImage image,
                        VkImageLayout from, VkImageLayout to);

VkBufferImageCopy via_kit_whole_image(const via_kit_image *image);

#endif
