/* The start and end of a Vulkan use, which via_vk_begin and via_vk_submit share. */
#ifndef VIA_VK_USE_H
#define VIA_VK_USE_H

#include "vk/side.h"

via_status via_vk_open_use(via_bridge *bridge, const via_vk_access *accesses, uint32_t count,
                           VkQueue queue, via_vk_use *contents, via_use **use);
via_status via_vk_close_use(via_bridge *bridge, via_use *use, bool submitted);

#endif
