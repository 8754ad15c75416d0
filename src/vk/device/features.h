/* Which features a device was created with. Vulkan has no query for that. */
#ifndef VIA_VK_DEVICE_FEATURES_H
#define VIA_VK_DEVICE_FEATURES_H

#include <vulkan/vulkan_core.h>

#include <stdbool.h>

typedef struct via_vk_features {
    bool timelines;
    bool addresses;
    bool synchronization2;
} via_vk_features;

via_vk_features via_vk_enabled_features(const VkDeviceCreateInfo *info);

#endif
