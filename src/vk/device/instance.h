/* A Vulkan instance, the bridge's own or its caller's, and the capabilities of its devices. */
#ifndef VIA_VK_DEVICE_INSTANCE_H
#define VIA_VK_DEVICE_INSTANCE_H

#include "base/log.h"
#include "vk/device/capabilities.h"
#include "vk/driver/table.h"

#include <viaduct/vulkan.h>

#define VIA_VK_MAX_EXTENSIONS 128
#define VIA_VK_MAX_FAMILIES 16
#define VIA_VK_NO_FAMILY UINT32_MAX

typedef struct via_vk_instance {
    via_vk_table vk;
    PFN_vkGetInstanceProcAddr loader;
    VkInstance handle;
    VkDebugUtilsMessengerEXT messenger;
    bool adopted;
} via_vk_instance;

typedef struct via_vk_families {
    uint32_t count;
    VkQueueFlags flags[VIA_VK_MAX_FAMILIES];
    uint32_t graphics; /* or VIA_VK_NO_FAMILY */
    uint32_t copy;     /* transfer-only, or VIA_VK_NO_FAMILY */
} via_vk_families;

/* Reads and checks a caller's descriptor, which may be NULL. */
via_status via_vk_read_desc(const via_vk_desc *theirs, via_vk_desc *desc);

/* With `validation`, which must outlive the instance, the layer's messages go there. */
via_status via_vk_instance_open(const via_vk_desc *desc, via_logger *validation,
                                via_vk_instance *instance);
void via_vk_instance_close(via_vk_instance *instance);

/* Describes the adopted device, or else all. */
via_status via_vk_instance_probe(const via_vk_instance *instance, const via_vk_desc *desc,
                                 via_vk_capabilities *capabilities);

via_vk_families via_vk_list_families(const via_vk_table *vk, VkPhysicalDevice device);
bool via_vk_has_extension(const via_vk_table *vk, VkPhysicalDevice device, const char *name);

#endif
