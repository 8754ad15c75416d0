#include "vk/device/features.h"

/* Each feature can be turned on in its Vulkan version's struct, or in one of its own. */
static void read_features(const void *link, via_vk_features *on)
{
    switch (((const VkBaseInStructure *)link)->sType) {
    case VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_2_FEATURES:
        on->timelines |= ((const VkPhysicalDeviceVulkan12Features *)link)->timelineSemaphore;
        on->addresses |= ((const VkPhysicalDeviceVulkan12Features *)link)->bufferDeviceAddress;
        break;
    case VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_3_FEATURES:
        on->synchronization2 |= ((const VkPhysicalDeviceVulkan13Features *)link)->synchronization2;
        break;
    case VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_TIMELINE_SEMAPHORE_FEATURES:
        on->timelines |=
            ((const VkPhysicalDeviceTimelineSemaphoreFeatures *)link)->timelineSemaphore;
        break;
    case VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_BUFFER_DEVICE_ADDRESS_FEATURES:
        on->addresses |=
            ((const VkPhysicalDeviceBufferDeviceAddressFeatures *)link)->bufferDeviceAddress;
        break;
    case VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SYNCHRONIZATION_2_FEATURES:
        on->synchronization2 |=
            ((const VkPhysicalDeviceSynchronization2Features *)link)->synchronization2;
        break;
    default:
        break;
    }
}

via_vk_features via_vk_enabled_features(const VkDeviceCreateInfo *info)
{
    via_vk_features on = {0};
    for (const VkBaseInStructure *link = info->pNext; link; link = link->pNext)
        read_features(link, &on);
    return on;
}
