#include "vk/barriers/barrier_cache.h"

#include "interop/bridge/timelines.h"
#include "interop/memory/host.h"
#include "vk/barriers/prologue_epilogue.h"

#include <string.h>

static via_vk_cached_barriers *find_recorded(via_vk_barrier_cache *cache, const via_use *use,
                                             const via_vk_use_state *state)
{
    for (uint32_t i = 0; i < cache->count; i++) {
        via_vk_cached_barriers *cached = &cache->entries[i];
        if (cached->recorded && cached->key_count == use->batch.count && !cached->held &&
            cached->queue == use->plan.executor && cached->follows_own == use->plan.follows_own &&
            memcmp(cached->keys, state->keys, use->batch.count * sizeof *state->keys) == 0)
            return cached;
    }
    return NULL;
}

static via_status add_to_cache(const via_vk_device *device, uint32_t family,
                               via_vk_barrier_cache *cache)
{
    if (!cache->pool) {
        VkCommandPoolCreateInfo info = {
            .sType = VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO,
            .flags = VK_COMMAND_POOL_CREATE_RESET_COMMAND_BUFFER_BIT,
            .queueFamilyIndex = family,
        };
        VkCommandPool pool = NULL;
        VIA_TRY(VIA_VK(device->vk, vkCreateCommandPool, device->info.device, &info, NULL, &pool));
        cache->pool = pool;
    }

    VkCommandBufferAllocateInfo info = {
        .sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO,
        .commandPool = cache->pool,
        .commandBufferCount = 2,
    };
    VIA_TRY(VIA_VK(device->vk, vkAllocateCommandBuffers, device->info.device, &info,
                   cache->entries[cache->count].commands));
    cache->count++;
    return VIA_OK;
}

/* No more uses can be open than the cache has entries, so one is always not held. */
static via_vk_cached_barriers *longest_unused(via_vk_barrier_cache *cache)
{
    via_vk_cached_barriers *oldest = &cache->entries[cache->count - 1];
    for (uint32_t i = 0; i < cache->count; i++) {
        via_vk_cached_barriers *cached = &cache->entries[i];
        if (!cached->held && (oldest->held || cached->last_used < oldest->last_used))
            oldest = cached;
    }
    return oldest;
}

static via_status record_commands(const via_vk_table *vk, via_vk_recorder recorder,
                                  const via_use *use, const via_vk_use_state *state,
                                  VkCommandBuffer commands)
{
    VkCommandBufferBeginInfo info = {
        .sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO,
        .flags = VK_COMMAND_BUFFER_USAGE_SIMULTANEOUS_USE_BIT,
    };
    VIA_TRY(VIA_VK(vk, vkBeginCommandBuffer, commands, &info));
    recorder(vk, use, state, commands);
    return VIA_VK(vk, vkEndCommandBuffer, commands);
}

static via_status record(via_bridge *bridge, const via_vk_table *vk, const via_use *use,
                         const via_vk_use_state *state, via_vk_cached_barriers *cached)
{
    VIA_TRY(via_timelines_await(bridge, cached->last));

    size_t size = use->batch.count * sizeof *state->keys;
    via_vk_barrier_key *keys = VIA_ALLOCATE(VIA_MAX(use->batch.count, 1), sizeof *keys);
    if (!keys)
        return VIA_NO_MEMORY("a submit's barriers");
    via_free(cached->keys);
    cached->keys = keys;
    cached->recorded = false;

    VIA_TRY(record_commands(vk, via_vk_record_prologue, use, state, cached->commands[0]));
    VIA_TRY(record_commands(vk, via_vk_record_epilogue, use, state, cached->commands[1]));
    memcpy(keys, state->keys, size);
    cached->key_count = use->batch.count;
    cached->recorded = true;
    cached->queue = use->plan.executor;
    cached->follows_own = use->plan.follows_own;
    return VIA_OK;
}

via_status via_vk_barrier_cache_hold(via_bridge *bridge, const via_vk_device *device,
                                     via_vk_barrier_cache *cache, const via_use *use,
                                     const via_vk_use_state *state, via_vk_cached_barriers **held)
{
    via_vk_cached_barriers *recorded = find_recorded(cache, use, state);
    if (!recorded && cache->count < VIA_VK_BARRIER_CACHE_SIZE)
        VIA_TRY(add_to_cache(device, state->family, cache));

    via_vk_cached_barriers *cached = recorded ? recorded : longest_unused(cache);
    cached->held = true;
    cached->last_used = ++cache->clock;

    via_status status = recorded ? VIA_OK : record(bridge, device->vk, use, state, cached);
    cached->held = status == VIA_OK;
    *held = cached;
    return status;
}

void via_vk_barrier_cache_destroy(const via_vk_device *device, via_vk_barrier_cache *cache)
{
    for (uint32_t i = 0; i < cache->count; i++)
        via_free(cache->entries[i].keys);
    if (cache->pool)
        device->vk->vkDestroyCommandPool(device->info.device, cache->pool, NULL);
}
