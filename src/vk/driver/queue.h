/* Submitting to a Vulkan queue under its lock, and waiting for it within a time limit. */
#ifndef VIA_VK_DRIVER_QUEUE_H
#define VIA_VK_DRIVER_QUEUE_H

#include "vk/driver/table.h"

#include <viaduct/vulkan.h>

/* `submit` may be NULL, to signal the fence alone. */
via_status via_vk_queue_submit(const via_vk_table *vk, const via_vk_info *info, VkQueue queue,
                               const VkSubmitInfo *submit, VkFence fence);
via_status via_vk_queue_submit2(const via_vk_table *vk, const via_vk_info *info, VkQueue queue,
                                const VkSubmitInfo2 *submit, VkFence fence);

/* Waits until the queue has finished what has been submitted to it.
 *
 * lavapipe (Mesa 22.3) needs this before a timeline semaphore is destroyed, even if the host has
 * seen its last value: the queue's thread touches the semaphore after signalling it,
 * and crashes. */
via_status via_vk_queue_drain(const via_vk_table *vk, const via_vk_info *info, VkQueue queue,
                              uint32_t timeout_ms);

#endif
