/* The support checks of a path to Vulkan, and of Vulkan as the exporter for another API. */
#ifndef VIA_SETUP_SUPPORT_VULKAN_H
#define VIA_SETUP_SUPPORT_VULKAN_H

#include "setup/support/verdict.h"

bool via_check_vulkan_support(const via_capabilities *capabilities,
                              const via_compute_device *compute, via_transport transport,
                              const via_bridge_desc *desc, via_verdict *verdict);

bool via_vulkan_starts(const via_vk_capabilities *vulkan, via_verdict *verdict);

/* Whether the device is recent enough, and exports memory and, if asked, semaphores. */
bool via_vulkan_exports(const via_vk_capabilities *vulkan, uint32_t index, bool semaphores,
                        via_verdict *verdict);

/* The verdict already names the Vulkan device. */
bool via_choose_semaphores(const via_vk_capabilities *vulkan, const via_compute_device *compute,
                           via_semaphores wanted, via_verdict *verdict);

/* The index of the same GPU among Vulkan's devices, or VIA_NO_DEVICE. */
uint32_t via_vulkan_find(const via_vk_capabilities *vulkan, const via_device_id *id);

#endif
