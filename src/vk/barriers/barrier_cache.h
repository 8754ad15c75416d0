/* The prologue and epilogue that via_vk_submit puts round its caller's command buffers. They are
 * cached, so that a steady frame records nothing. */
#ifndef VIA_VK_BARRIERS_BARRIER_CACHE_H
#define VIA_VK_BARRIERS_BARRIER_CACHE_H

#include "vk/barriers/barriers.h"

#define VIA_VK_BARRIER_CACHE_SIZE VIA_TIMELINES_OF_A_KIND

typedef struct via_vk_cached_barriers {
    VkCommandBuffer commands[2]; /* the prologue, then the epilogue */
    via_vk_barrier_key *keys;
    uint32_t key_count;
    bool recorded;
    uint64_t queue; /* shared reads on two queues are not ordered, and `last` covers only one */
    bool follows_own;
    bool held;           /* a submit is using it, so it may not be recorded over */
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

/* Finds or records those of an open use, and sets `held`. May wait on the host. */
via_status via_vk_barrier_cache_hold(via_bridge *bridge, const via_vk_device *device,
                                     via_vk_barrier_cache *cache, const via_use *use,
                                     const via_vk_use_state *state,
                                     via_vk_cached_barriers **cached);

void via_vk_barrier_cache_destroy(const via_vk_device *device, via_vk_barrier_cache *cache);

#endif
