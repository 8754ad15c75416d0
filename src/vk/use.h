/* The steps of a Vulkan use, which the begins and the one-call submits share. */
#ifndef VIA_VK_USE_H
#define VIA_VK_USE_H

#include "vk/side.h"

via_status via_vk_open_use(via_bridge *bridge, via_vk_access_list accesses, VkQueue queue,
                           via_use **use);
via_status via_vk_find_use(via_bridge *bridge, uint64_t id, via_use **open);
void via_vk_close_use(via_bridge *bridge, via_use *use, bool submitted);

/* Its semaphores and, without synchronization2, its barriers. */
void via_vk_describe_use(const via_bridge *bridge, const via_use *use, via_vk_use *contents);

/* `part` is the opening or the closing. */
via_status via_vk_record_part(via_bridge *bridge, uint64_t id, via_vk_part part,
                              VkCommandBuffer commands);

/* "opening" or "closing", if the caller has not taken those barriers yet; otherwise NULL. */
const char *via_vk_missing_barriers(const via_vk_use_state *state);

static inline via_vk_use_state *via_vk_state_of(const via_use *use)
{
    return (via_vk_use_state *)use->state;
}

#endif
