/* A bracket is the pair of command buffers that via_vk_submit puts round its caller's. They are
 * kept, so that a steady frame records nothing. */
#ifndef VIA_VK_BARRIERS_BARRIER_CACHE_H
#define VIA_VK_BARRIERS_BARRIER_CACHE_H

#include "vk/barriers/barriers.h"

#define VIA_VK_BARRIER_CACHE_SIZE 128

typedef struct via_vk_cached_barriers {
    VkCommandBuffer commands[2]; /* opening, closing */
    via_vk_barrier_key *keys;
    uint32_t key_count; /* 0 unless it is recorded */
    bool follows_own;
    bool held; /* a submit has it; two cannot want it at once, as they would share resources */
    via_sync_point last; /* when its last submit ends */
    uint64_t last_used;
} via_vk_cached_barriers;

/* Those of one queue family. */
typedef struct via_vk_barrier_cache {
    VkCommandPool pool;
    uint64_t clock; /* orders the `last_used` values */
    uint32_t count;
    via_vk_cached_barriers entries[VIA_VK_BARRIER_CACHE_SIZE];
} via_vk_barrier_cache;

/* Finds or records the bracket of an open use, and sets `held`. May wait on the host. */
via_status via_vk_barrier_cache_hold(via_bridge *bridge, const via_use *use,
                                     via_vk_cached_barriers **cached);

void via_vk_barrier_cache_destroy(const via_vk_device *device, via_vk_barrier_cache *cache);

#endif
