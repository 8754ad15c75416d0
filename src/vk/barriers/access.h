/* A caller's accesses, with 32-bit masks or with synchronization2's. The bridge works in the
 * latter. */
#ifndef VIA_VK_BARRIERS_ACCESS_H
#define VIA_VK_BARRIERS_ACCESS_H

#include "base/common.h"

#include <viaduct/vulkan.h>

typedef struct via_vk_access_list {
    const void *items; /* via_vk_access or, with `synchronization2`, via_vk_access2 */
    uint32_t count;
    bool synchronization2;
} via_vk_access_list;

via_vk_access2 via_vk_access_at(via_vk_access_list list, uint32_t index);

/* Refuses an access that a queue family with these capabilities cannot make. */
via_status via_vk_check_access(via_vk_access_list list, uint32_t index, VkQueueFlags capabilities);

/* Refuses a layout that an image's usage forbids. A usage of 0 is unknown, as an adopted image's
 * is. */
via_status via_vk_check_usage(const via_vk_access2 *access, const char *label,
                              VkImageUsageFlags usage);

/* Refuse a number that Vulkan has no name for. `field` is for the message. */
via_status via_vk_check_layout(VkImageLayout layout, const char *field);
via_status via_vk_check_stages(VkPipelineStageFlags stages, const char *field);

/* Any bit that is not known to be a read counts as a write. */
VkAccessFlags2 via_vk_writes_of(VkAccessFlags2 access);

via_intent via_vk_intent(const via_vk_access2 *access);

#endif
