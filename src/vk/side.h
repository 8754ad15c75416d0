/* Vulkan as a bridge's graphics side. */
#ifndef VIA_VK_SIDE_H
#define VIA_VK_SIDE_H

#include "vk/barriers/barrier_cache.h"
#include "vk/resources/resource.h"

typedef struct via_vk_side {
    via_graphics_side base;
    via_bridge *bridge;
    via_exporter exporter;
    via_vk_blocks blocks;
    bool warned_of_barriers; /* that a use was committed without them */
    via_vk_barrier_cache barrier_cache[VIA_VK_MAX_FAMILIES];
} via_vk_side;

/* Sets bridge->graphics, also when it fails half way, and takes the instance over. */
via_status via_vk_side_create(via_bridge *bridge, via_vk_instance *instance,
                              const via_vk_desc *desc,
                              const via_vk_device_capabilities *capabilities);

/* Refuses a bridge of another API. */
via_status via_vk_require(const via_bridge *bridge);

static inline via_vk_side *via_vk_side_of(const via_bridge *bridge)
{
    return (via_vk_side *)bridge->graphics;
}

#endif
