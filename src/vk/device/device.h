/* A Vulkan device, the bridge's own or its caller's, with its queues. */
#ifndef VIA_VK_DEVICE_DEVICE_H
#define VIA_VK_DEVICE_DEVICE_H

#include "os/mutex.h"
#include "vk/device/instance.h"
#include "vk/driver/queue.h"
#include "vk/driver/sharing.h"

typedef struct via_vk_device {
    via_vk_instance instance;
    const via_vk_table *vk;
    via_vk_info info;
    via_vk_families families;
    VkPhysicalDeviceMemoryProperties memory;
    VkDeviceSize largest_allocation; /* as the driver states it; larger ones may work */
    uint64_t largest_timeline_step;
    via_os_handle_type memory_handle;
    via_os_handle_type semaphore_handle;
    bool software;
    bool addresses;        /* bufferDeviceAddress is on */
    bool synchronization2; /* is on, as far as the bridge can know */
    uint32_t queue_count;
    via_vk_queue queues[VIA_VK_MAX_QUEUES];
    via_mutex queue_locks[VIA_VK_MAX_QUEUES]; /* unless the caller brought a lock */
} via_vk_device;

/* Takes the instance over, also when it fails. The device must not move afterwards. */
via_status via_vk_device_open(via_vk_instance *instance, const via_vk_desc *desc,
                              const via_vk_device_capabilities *capabilities,
                              via_vk_device *device);
void via_vk_device_close(via_vk_device *device);

/* NULL stands for the graphics queue. */
via_status via_vk_find_queue(const via_vk_device *device, VkQueue handle,
                             const via_vk_queue **queue);

/* For debuggers, where the instance has VK_EXT_debug_utils. */
void via_vk_set_name(const via_vk_device *device, VkObjectType type, const void *object,
                     const char *name);

/* The host cannot signal a binary semaphore, so this has the graphics queue do it. */
via_status via_vk_device_signal(const via_vk_device *device, VkSemaphore semaphore);

/* Waits until every queue has finished what has been submitted to it. */
via_status via_vk_device_drain(const via_vk_device *device, uint32_t timeout_ms);

#endif
