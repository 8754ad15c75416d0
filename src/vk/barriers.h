/* The barriers that open and close a use. */
#ifndef VIA_VK_BARRIERS_H
#define VIA_VK_BARRIERS_H

#include "interop/use.h"
#include "vk/device.h"

/* What one resource's barriers depend on. Equal keys give equal barriers. */
typedef struct via_vk_barrier_key {
    uint64_t resource;
    VkPipelineStageFlags stages;
    VkAccessFlags access;
} via_vk_barrier_key;

typedef struct via_vk_barrier_store {
    VkMemoryBarrier memory;
    VkBufferMemoryBarrier buffers[VIA_MAX_BATCH];
} via_vk_barrier_store;

/* The Vulkan half of an open use. */
typedef struct via_vk_use_state {
    uint32_t family;
    VkPipelineStageFlags stages; /* of all its accesses */
    VkPipelineStageFlags wait_stages;
    via_vk_barrier_key keys[VIA_MAX_BATCH];
    via_vk_barriers opening;
    via_vk_barriers closing;
    via_vk_barrier_store opening_store;
    via_vk_barrier_store closing_store;
} via_vk_use_state;

/* Refuses stages that a queue family with these capabilities does not have. */
via_status via_vk_check_stages(VkPipelineStageFlags stages, VkQueueFlags capabilities);

via_intent via_vk_intent(VkAccessFlags access);

/* Fills the state from its family and the accesses. `exported` resources change owner. */
void via_vk_build_barriers(const via_use *use, const via_vk_access *accesses, bool exported,
                           via_vk_use_state *state);

void via_vk_record_barriers(const via_vk_table *vk, const via_vk_barriers *barriers,
                            VkCommandBuffer commands);

#endif
