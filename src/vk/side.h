/* Vulkan as a bridge's graphics side. */
#ifndef VIA_VK_SIDE_H
#define VIA_VK_SIDE_H

#include "vk/barriers/barrier_cache.h"
#include "vk/exporter/semaphores.h"
#include "vk/exporter/storage.h"
#include "vk/resources/blocks.h"

typedef struct via_vk_resource {
    via_vk_storage own;
    via_vk_storage mirror;      /* on the staged transport */
    VkImageLayout first_layout; /* of an image, before its first use */
    bool concurrent;            /* though it is exported */
    bool borrowed;              /* `own` has only the engine's handles */
    via_vk_block *block;        /* that the compute side imported, if it is borrowed */
} via_vk_resource;

typedef struct via_vk_side {
    via_graphics_side base;
    via_bridge *bridge;
    uint32_t memory; /* via_vk_memory_flag bits; none on the staged transport */
    via_vk_device device;
    via_vk_semaphores semaphores;
    via_vk_block *blocks;
    via_vk_use_state uses[VIA_GRAPHICS_TIMELINES];
    via_vk_barrier_cache barrier_cache[VIA_VK_MAX_FAMILIES];
} via_vk_side;

/* Sets bridge->graphics, also when it fails half way, and takes the instance over. */
via_status via_vk_side_create(via_bridge *bridge, via_vk_instance *instance,
                              const via_vk_desc *desc,
                              const via_vk_device_capabilities *capabilities);

static inline via_vk_side *via_vk_side_of(const via_bridge *bridge)
{
    return (via_vk_side *)bridge->graphics;
}

#endif
