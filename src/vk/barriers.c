#include "vk/barriers.h"

#include "vk/storage.h"

#define ANY_ACCESS (VK_ACCESS_MEMORY_READ_BIT | VK_ACCESS_MEMORY_WRITE_BIT)

/* Any bit that is not known to be a read counts as a write. */
#define READ_ACCESSES                                                                              \
    (VK_ACCESS_INDIRECT_COMMAND_READ_BIT | VK_ACCESS_INDEX_READ_BIT |                              \
     VK_ACCESS_VERTEX_ATTRIBUTE_READ_BIT | VK_ACCESS_UNIFORM_READ_BIT |                            \
     VK_ACCESS_INPUT_ATTACHMENT_READ_BIT | VK_ACCESS_SHADER_READ_BIT |                             \
     VK_ACCESS_COLOR_ATTACHMENT_READ_BIT | VK_ACCESS_DEPTH_STENCIL_ATTACHMENT_READ_BIT |           \
     VK_ACCESS_TRANSFER_READ_BIT | VK_ACCESS_MEMORY_READ_BIT)

#define STAGES_OF_ANY_QUEUE                                                                        \
    (VK_PIPELINE_STAGE_TOP_OF_PIPE_BIT | VK_PIPELINE_STAGE_TRANSFER_BIT |                          \
     VK_PIPELINE_STAGE_BOTTOM_OF_PIPE_BIT | VK_PIPELINE_STAGE_ALL_COMMANDS_BIT)

via_status via_vk_check_stages(VkPipelineStageFlags stages, VkQueueFlags capabilities)
{
    if (stages & VK_PIPELINE_STAGE_HOST_BIT)
        return VIA_FAIL(VIA_ERROR_INVALID_ARGUMENT,
                        "a use cannot have the host stage; map the resource instead");

    bool only_copies = !(capabilities & (VK_QUEUE_GRAPHICS_BIT | VK_QUEUE_COMPUTE_BIT));
    if (only_copies && (stages & ~(VkPipelineStageFlags)STAGES_OF_ANY_QUEUE))
        return VIA_FAIL(VIA_ERROR_INVALID_ARGUMENT,
                        "the copy lane can only transfer, but the stages are %#x; use the graphics "
                        "queue",
                        stages);
    return VIA_OK;
}

static VkAccessFlags writes_of(VkAccessFlags access)
{
    return access & ~(VkAccessFlags)READ_ACCESSES;
}

via_intent via_vk_intent(VkAccessFlags access)
{
    return access == 0 || writes_of(access) ? VIA_READ_WRITE : VIA_READ;
}

static void transfer_buffer(via_vk_use_state *state, VkBuffer buffer, VkAccessFlags access)
{
    VkBufferMemoryBarrier barrier = {
        .sType = VK_STRUCTURE_TYPE_BUFFER_MEMORY_BARRIER,
        .buffer = buffer,
        .size = VK_WHOLE_SIZE,
    };

    VkBufferMemoryBarrier *acquire = &state->opening_store.buffers[state->opening.buffer_count++];
    *acquire = barrier;
    acquire->dstAccessMask = access;
    acquire->srcQueueFamilyIndex = VK_QUEUE_FAMILY_EXTERNAL;
    acquire->dstQueueFamilyIndex = state->family;

    VkBufferMemoryBarrier *release = &state->closing_store.buffers[state->closing.buffer_count++];
    *release = barrier;
    release->srcAccessMask = writes_of(access);
    release->srcQueueFamilyIndex = state->family;
    release->dstQueueFamilyIndex = VK_QUEUE_FAMILY_EXTERNAL;
}

static void add_memory_barrier(via_vk_barriers *barriers, via_vk_barrier_store *store,
                               VkAccessFlags source, VkAccessFlags destination)
{
    store->memory = (VkMemoryBarrier){VK_STRUCTURE_TYPE_MEMORY_BARRIER, NULL, source, destination};
    barriers->memory_count = 1;
}

static via_vk_barriers no_barriers(const via_vk_barrier_store *store)
{
    return (via_vk_barriers){.memory = &store->memory, .buffers = store->buffers};
}

void via_vk_build_barriers(const via_use *use, const via_vk_access *accesses, bool exported,
                           via_vk_use_state *state)
{
    state->opening = no_barriers(&state->opening_store);
    state->closing = no_barriers(&state->closing_store);
    state->stages = 0;
    VkAccessFlags all_access = 0;

    for (uint32_t i = 0; i < use->batch.count; i++) {
        via_vk_barrier_key *key = &state->keys[i];
        key->resource = accesses[i].resource.id;
        key->stages = accesses[i].stages ? accesses[i].stages : VK_PIPELINE_STAGE_ALL_COMMANDS_BIT;
        key->access = accesses[i].access ? accesses[i].access : ANY_ACCESS;
        state->stages |= key->stages;
        all_access |= key->access;

        const via_vk_storage *storage = via_batch_record(&use->batch, i)->storage;
        if (exported)
            transfer_buffer(state, storage->buffer, key->access);
    }

    /* An acquire belongs to no stage, so only a wait for all commands holds it back. It then needs
     * no source stage, which would cost 3 microseconds on an H100's copy lane. */
    state->wait_stages = exported ? VK_PIPELINE_STAGE_ALL_COMMANDS_BIT : state->stages;
    state->opening.source_stages = exported ? VK_PIPELINE_STAGE_TOP_OF_PIPE_BIT : state->stages;
    state->opening.destination_stages = state->stages;
    if (use->plan.follows_own) {
        state->opening.source_stages = VK_PIPELINE_STAGE_ALL_COMMANDS_BIT;
        add_memory_barrier(&state->opening, &state->opening_store, VK_ACCESS_MEMORY_WRITE_BIT,
                           all_access);
    }

    /* A submit makes only the host's earlier writes visible, and a stream may write later. */
    if (!exported) {
        state->opening.source_stages |= VK_PIPELINE_STAGE_HOST_BIT;
        add_memory_barrier(&state->opening, &state->opening_store,
                           VK_ACCESS_MEMORY_WRITE_BIT | VK_ACCESS_HOST_WRITE_BIT, all_access);
    }

    state->closing.source_stages = state->stages;
    state->closing.destination_stages = VK_PIPELINE_STAGE_BOTTOM_OF_PIPE_BIT;
    if (!exported) {
        state->closing.destination_stages = VK_PIPELINE_STAGE_HOST_BIT;
        add_memory_barrier(&state->closing, &state->closing_store, writes_of(all_access),
                           VK_ACCESS_HOST_READ_BIT | VK_ACCESS_HOST_WRITE_BIT);
    }
}

void via_vk_record_barriers(const via_vk_table *vk, const via_vk_barriers *barriers,
                            VkCommandBuffer commands)
{
    vk->vkCmdPipelineBarrier(commands, barriers->source_stages, barriers->destination_stages, 0,
                             barriers->memory_count, barriers->memory, barriers->buffer_count,
                             barriers->buffers, barriers->image_count, barriers->images);
}
