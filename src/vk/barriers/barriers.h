/* The barriers that open and close a use. Between uses, an image is in the general layout. */
#ifndef VIA_VK_BARRIERS_BARRIERS_H
#define VIA_VK_BARRIERS_BARRIERS_H

#include "interop/hand_over/use.h"
#include "vk/barriers/access.h"
#include "vk/barriers/dependency.h"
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
    VkPipelineStageFlags2 stages;
    VkAccessFlags2 access;
    VkImageLayout layout;
    VkImageLayout final_layout;
    uint64_t steps; /* via_vk_step bits */
} via_vk_barrier_key;

/* What a use's submit needs besides the caller's commands. */
typedef enum via_vk_part {
    VIA_VK_OPENING = 1 << 0,
    VIA_VK_CLOSING = 1 << 1,
    VIA_VK_SEMAPHORES = 1 << 2,
} via_vk_part;

/* What the Vulkan side keeps for an open use. */
typedef struct via_vk_use_state {
    uint32_t family;
    uint32_t parts;               /* via_vk_part bits that the caller has taken */
    VkCommandBuffer closed_first; /* has the closing part, which was recorded before the opening */
    uint64_t steps;               /* of all its keys */
    via_vk_barrier_key keys[VIA_MAX_BATCH];
    via_vk_dependency opening;
    via_vk_dependency closing;
    /* A caller's VkSubmitInfo2 points to these, once the use's have been added to its own. */
    VkSemaphoreSubmitInfo waits[VIA_VK_MAX_SUBMIT_ITEMS + VIA_VK_MAX_WAITS];
    VkSemaphoreSubmitInfo signals[VIA_VK_MAX_SUBMIT_ITEMS + 1];
} via_vk_use_state;

/* Whether the resource's next use would write to it even if the caller only reads. */
bool via_vk_first_use_writes(const via_ledger *ledger, const via_resource_state *resource,
                             uint32_t memory);

/* Fills the state from its family and the accesses. `memory` has via_vk_memory_flag bits. */
void via_vk_build_barriers(const via_ledger *ledger, const via_use *use,
                           via_vk_access_list accesses, uint32_t memory, via_vk_use_state *state);

/* Of the whole image, within one queue family. */
VkImageMemoryBarrier via_vk_image_barrier(const via_resource_state *resource, VkImageLayout from,
                                          VkImageLayout to);

#endif
