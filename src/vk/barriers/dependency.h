/* The arguments of one pipeline barrier, as vkCmdPipelineBarrier or vkCmdPipelineBarrier2 takes
 * them. */
#ifndef VIA_VK_BARRIERS_DEPENDENCY_H
#define VIA_VK_BARRIERS_DEPENDENCY_H

#include "vk/driver/table.h"

#include <viaduct/vulkan.h>

/* One side of a barrier. Without synchronization2, both masks must fit in 32 bits. */
typedef struct via_vk_scope {
    VkPipelineStageFlags2 stages;
    VkAccessFlags2 access;
} via_vk_scope;

typedef struct via_vk_dependency {
    bool synchronization2;
    via_vk_barriers original; /* without it */
    VkDependencyInfo info;    /* with it */
    union {
        struct {
            VkMemoryBarrier memory;
            VkBufferMemoryBarrier buffers[VIA_MAX_BATCH];
            VkImageMemoryBarrier images[VIA_MAX_BATCH];
        };
        struct {
            VkMemoryBarrier2 memory2;
            VkBufferMemoryBarrier2 buffers2[VIA_MAX_BATCH];
            VkImageMemoryBarrier2 images2[VIA_MAX_BATCH];
        };
    };
} via_vk_dependency;

/* Empties it. It must not move afterwards. */
void via_vk_dependency_start(via_vk_dependency *dependency, bool synchronization2);

/* It holds one memory barrier. The access masks of `barrier` are ignored. */
void via_vk_dependency_set_memory(via_vk_dependency *dependency, via_vk_scope before,
                                  via_vk_scope after);
void via_vk_dependency_add_buffer(via_vk_dependency *dependency, via_vk_scope before,
                                  via_vk_scope after, VkBufferMemoryBarrier barrier);
void via_vk_dependency_add_image(via_vk_dependency *dependency, via_vk_scope before,
                                 via_vk_scope after, VkImageMemoryBarrier barrier);

void via_vk_dependency_record(const via_vk_table *vk, const via_vk_dependency *dependency,
                              VkCommandBuffer commands);

#endif
