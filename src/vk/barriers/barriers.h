/* The barriers that open and close a use. Between uses, an image is in the general layout. */
#ifndef VIA_VK_BARRIERS_BARRIERS_H
#define VIA_VK_BARRIERS_BARRIERS_H

#include "interop/hand_over/use.h"
#include "vk/device/device.h"

typedef enum via_vk_step {
    VIA_VK_FIRST_USE = 1 << 0,      /* of an image, which is still in its initial layout */
    VIA_VK_UPLOAD = 1 << 1,         /* from the mirror, in the prologue */
    VIA_VK_DOWNLOAD = 1 << 2,       /* to the mirror, in the epilogue */
    VIA_VK_NEVER_RELEASED = 1 << 3, /* an engine's object that has not left Vulkan yet */
} via_vk_step;

/* What one resource's commands depend on. Equal keys give equal commands. */
typedef struct via_vk_barrier_key {
    uint64_t resource;
    VkPipelineStageFlags stages;
    VkAccessFlags access;
    VkImageLayout layout;
    VkImageLayout final_layout;
    uint64_t steps; /* via_vk_step bits */
} via_vk_barrier_key;

typedef struct via_vk_barrier_store {
    VkMemoryBarrier memory;
    VkBufferMemoryBarrier buffers[VIA_MAX_BATCH];
    VkImageMemoryBarrier images[VIA_MAX_BATCH];
} via_vk_barrier_store;

/* What the Vulkan side keeps for an open use. */
typedef struct via_vk_use_state {
    uint32_t family;
    uint64_t steps;          /* of all its keys */
    uint32_t parts_recorded; /* prologues and epilogues, by the caller */
    via_vk_barrier_key keys[VIA_MAX_BATCH];
    via_vk_barriers opening;
    via_vk_barriers closing;
    via_vk_barrier_store opening_store;
    via_vk_barrier_store closing_store;
} via_vk_use_state;

/* Refuses an access that a queue family with these capabilities cannot make. */
via_status via_vk_check_access(const via_vk_access *access, VkQueueFlags capabilities);

via_intent via_vk_intent(const via_vk_access *access);

/* Fills the state from its family and the accesses. `memory` has via_vk_memory_flag bits. */
void via_vk_build_barriers(const via_ledger *ledger, const via_use *use,
                           const via_vk_access *accesses, uint32_t memory, via_vk_use_state *state);

/* Of the whole image, within one queue family. */
VkImageMemoryBarrier via_vk_image_barrier(const via_resource_state *resource, VkImageLayout from,
                                          VkImageLayout to);

void via_vk_record_barriers(const via_vk_table *vk, const via_vk_barriers *barriers,
                            VkCommandBuffer commands);

/* Refuse a number that Vulkan has no name for. `field` is for the message. */
via_status via_vk_check_layout(VkImageLayout layout, const char *field);
via_status via_vk_check_stages(VkPipelineStageFlags stages, const char *field);

#endif
