#include "vk/use/barrier_cache.h"

#include "interop/hand_over/timelines.h"
#include "vk/side.h"
#include "vk/use/prologue_epilogue.h"

#include <stdlib.h>
#include <string.h>

static via_vk_bracket *find_recorded(via_vk_brackets *brackets, const via_use *use,
                                     const via_vk_use_state *state)
{
    for (uint32_t i = 0; i < brackets->count; i++) {
        via_vk_bracket *bracket = &brackets->brackets[i];
        if (bracket->key_count == use->batch.count && !bracket->held &&
            bracket->follows_own == use->plan.follows_own &&
            memcmp(bracket->keys, state->keys, use->batch.count * sizeof *state->keys) == 0)
            return bracket;
    }
    return NULL;
}

static via_status add_bracket(const via_vk_device *device, uint32_t family,
                              via_vk_brackets *brackets)
{
    if (!brackets->pool) {
        VkCommandPoolCreateInfo info = {
            .sType = VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO,
            .flags = VK_COMMAND_POOL_CREATE_RESET_COMMAND_BUFFER_BIT,
            .queueFamilyIndex = family,
        };
        VkCommandPool pool = NULL;
        VIA_TRY(VIA_VK(device->vk, vkCreateCommandPool, device->info.device, &info, NULL, &pool));
        brackets->pool = pool;
    }

    VkCommandBufferAllocateInfo info = {
        .sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO,
        .commandPool = brackets->pool,
        .commandBufferCount = 2,
    };
    VIA_TRY(VIA_VK(device->vk, vkAllocateCommandBuffers, device->info.device, &info,
                   brackets->brackets[brackets->count].commands));
    brackets->count++;
    return VIA_OK;
}

/* Fewer uses can be open than there are brackets, so one is not held. */
static via_vk_bracket *longest_unused(via_vk_brackets *brackets)
{
    via_vk_bracket *oldest = &brackets->brackets[brackets->count - 1];
    for (uint32_t i = 0; i < brackets->count; i++) {
        via_vk_bracket *bracket = &brackets->brackets[i];
        if (!bracket->held && (oldest->held || bracket->last_turn < oldest->last_turn))
            oldest = bracket;
    }
    return oldest;
}

static via_status record_half(const via_vk_table *vk, const via_use *use,
                              const via_vk_use_state *state, bool opening, VkCommandBuffer commands)
{
    VkCommandBufferBeginInfo info = {
        .sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO,
        .flags = VK_COMMAND_BUFFER_USAGE_SIMULTANEOUS_USE_BIT,
    };
    VIA_TRY(VIA_VK(vk, vkBeginCommandBuffer, commands, &info));
    via_vk_record_half(vk, use, state, opening, commands);
    return VIA_VK(vk, vkEndCommandBuffer, commands);
}

static via_status record(via_bridge *bridge, const via_use *use, via_vk_bracket *bracket)
{
    via_vk_side *side = via_vk_side_of(bridge);
    const via_vk_use_state *state = &side->uses[via_use_index(use)];
    VIA_TRY(via_timelines_await(bridge, bracket->last));

    size_t size = use->batch.count * sizeof *state->keys;
    via_vk_barrier_key *keys = realloc(bracket->keys, size);
    if (!keys)
        return VIA_NO_MEMORY("a submit's barriers");
    bracket->keys = keys;
    bracket->key_count = 0;

    VIA_TRY(record_half(side->device.vk, use, state, true, bracket->commands[0]));
    VIA_TRY(record_half(side->device.vk, use, state, false, bracket->commands[1]));
    memcpy(keys, state->keys, size);
    bracket->key_count = use->batch.count;
    bracket->follows_own = use->plan.follows_own;
    return VIA_OK;
}

via_status via_vk_brackets_hold(via_bridge *bridge, const via_use *use, via_vk_bracket **held)
{
    via_vk_side *side = via_vk_side_of(bridge);
    const via_vk_use_state *state = &side->uses[via_use_index(use)];
    via_vk_brackets *brackets = &side->brackets[state->family];

    via_vk_bracket *recorded = find_recorded(brackets, use, state);
    if (!recorded && brackets->count < VIA_VK_BRACKETS)
        VIA_TRY(add_bracket(&side->device, state->family, brackets));

    via_vk_bracket *bracket = recorded ? recorded : longest_unused(brackets);
    bracket->held = true;
    bracket->last_turn = ++brackets->turn;

    via_status status = recorded ? VIA_OK : record(bridge, use, bracket);
    bracket->held = status == VIA_OK;
    *held = bracket;
    return status;
}

void via_vk_brackets_destroy(const via_vk_device *device, via_vk_brackets *brackets)
{
    for (uint32_t i = 0; i < brackets->count; i++)
        free(brackets->brackets[i].keys);
    if (brackets->pool)
        device->vk->vkDestroyCommandPool(device->info.device, brackets->pool, NULL);
}
