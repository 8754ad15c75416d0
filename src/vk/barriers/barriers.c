#include "vk/barriers/barriers.h"

#include "vk/resources/resource.h"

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

/* Vulkan adds no more stages or accesses to its 32-bit flags, and numbers the layouts of its
 * extensions from a thousand million. */
#define KNOWN_STAGES 0x03ffffffU
#define KNOWN_ACCESSES 0x0fffffffU
#define FIRST_EXTENSION_LAYOUT 1000000000U

via_status via_vk_check_layout(VkImageLayout layout, const char *field)
{
    if ((unsigned)layout <= VK_IMAGE_LAYOUT_PREINITIALIZED ||
        ((unsigned)layout >= FIRST_EXTENSION_LAYOUT && (unsigned)layout < VK_IMAGE_LAYOUT_MAX_ENUM))
        return VIA_OK;
    return VIA_FAIL(VIA_ERROR_INVALID_ARGUMENT, "%s is %u, which is no VkImageLayout", field,
                    (unsigned)layout);
}

via_status via_vk_check_stages(VkPipelineStageFlags stages, const char *field)
{
    if (stages & ~KNOWN_STAGES)
        return VIA_FAIL(VIA_ERROR_INVALID_ARGUMENT, "%s is %#x, which is no VkPipelineStageFlags",
                        field, stages);
    return VIA_OK;
}

via_status via_vk_check_access(const via_vk_access *access, VkQueueFlags capabilities)
{
    VkPipelineStageFlags stages = access->stages;
    VIA_TRY(via_vk_check_stages(stages, "via_vk_access.stages"));
    VIA_TRY(via_vk_check_layout(access->layout, "via_vk_access.layout"));
    VIA_TRY(via_vk_check_layout(access->final_layout, "via_vk_access.final_layout"));
    if (access->access & ~KNOWN_ACCESSES)
        return VIA_FAIL(VIA_ERROR_INVALID_ARGUMENT,
                        "via_vk_access.access is %#x, which is no VkAccessFlags", access->access);
    if ((access->flags & ~(uint32_t)VIA_VK_DISCARD) ||
        access->layout == VK_IMAGE_LAYOUT_PREINITIALIZED ||
        access->final_layout == VK_IMAGE_LAYOUT_PREINITIALIZED)
        return VIA_FAIL(VIA_ERROR_INVALID_ARGUMENT,
                        "a via_vk_access has an unknown flag or layout");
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

via_intent via_vk_intent(const via_vk_access *access)
{
    if (access->flags & VIA_VK_DISCARD)
        return VIA_DISCARD;
    return access->access == 0 || writes_of(access->access) ? VIA_READ_WRITE : VIA_READ;
}

static via_vk_barrier_key make_key(const via_ledger *ledger, const via_resource_state *resource,
                                   const via_vk_access *access)
{
    via_intent intent = via_vk_intent(access);
    VkImageLayout layout = access->layout ? access->layout : VK_IMAGE_LAYOUT_GENERAL;
    bool first = resource->info.shape != VIA_SHAPE_BUFFER && resource->entry.last_use.value == 0;
    bool untouched =
        ((const via_vk_resource *)resource->storage)->borrowed && resource->entry.last.value == 0;
    bool upload = via_ledger_needs_copy(ledger, &resource->entry, VIA_SIDE_GRAPHICS, intent);

    return (via_vk_barrier_key){
        .resource = access->resource.id,
        .stages = access->stages ? access->stages : VK_PIPELINE_STAGE_ALL_COMMANDS_BIT,
        .access = access->access ? access->access : ANY_ACCESS,
        .layout = layout,
        .final_layout = access->final_layout ? access->final_layout : layout,
        .steps =
            (upload ? VIA_VK_UPLOAD : 0U) | (first && !upload ? VIA_VK_FIRST_USE : 0U) |
            (via_ledger_is_staged(ledger) && (intent != VIA_READ || untouched) ? VIA_VK_DOWNLOAD
                                                                               : 0U) |
            (untouched ? VIA_VK_NEVER_RELEASED : 0U),
    };
}

typedef struct owners {
    uint32_t before;
    uint32_t during;
} owners;

static owners owners_of(const via_vk_use_state *state, const via_vk_resource *resource,
                        const via_vk_barrier_key *key)
{
    uint32_t family = resource->concurrent ? VK_QUEUE_FAMILY_IGNORED : state->family;
    return (owners){(key->steps & VIA_VK_NEVER_RELEASED) ? family : VK_QUEUE_FAMILY_EXTERNAL,
                    family};
}

static void transfer_buffer(via_vk_use_state *state, const via_vk_resource *resource,
                            const via_vk_barrier_key *key)
{
    owners owners = owners_of(state, resource, key);
    VkBufferMemoryBarrier barrier = {
        .sType = VK_STRUCTURE_TYPE_BUFFER_MEMORY_BARRIER,
        .buffer = resource->own.buffer,
        .size = VK_WHOLE_SIZE,
    };

    VkBufferMemoryBarrier *acquire = &state->opening_store.buffers[state->opening.buffer_count++];
    *acquire = barrier;
    acquire->dstAccessMask = key->access;
    acquire->srcQueueFamilyIndex = owners.before;
    acquire->dstQueueFamilyIndex = owners.during;

    VkBufferMemoryBarrier *release = &state->closing_store.buffers[state->closing.buffer_count++];
    *release = barrier;
    release->srcAccessMask = writes_of(key->access);
    release->srcQueueFamilyIndex = owners.during;
    release->dstQueueFamilyIndex = VK_QUEUE_FAMILY_EXTERNAL;
}

VkImageMemoryBarrier via_vk_image_barrier(const via_resource_state *resource, VkImageLayout from,
                                          VkImageLayout to)
{
    return (VkImageMemoryBarrier){
        .sType = VK_STRUCTURE_TYPE_IMAGE_MEMORY_BARRIER,
        .oldLayout = from,
        .newLayout = to,
        .srcQueueFamilyIndex = VK_QUEUE_FAMILY_IGNORED,
        .dstQueueFamilyIndex = VK_QUEUE_FAMILY_IGNORED,
        .image = ((const via_vk_resource *)resource->storage)->own.image,
        .subresourceRange = {via_vk_aspect(resource->info.format), 0, resource->info.levels, 0,
                             via_layer_count(&resource->info)},
    };
}

/* An exported image is acquired from the general layout even the first time: leaving the undefined
 * one could discard what a kernel has written. */
static VkImageLayout resting_layout(const via_vk_resource *resource, const via_vk_barrier_key *key,
                                    uint32_t memory)
{
    bool first = (memory & VIA_VK_EXPORTED) ? key->steps & VIA_VK_NEVER_RELEASED
                                            : key->steps & VIA_VK_FIRST_USE;
    return first ? resource->first_layout : VK_IMAGE_LAYOUT_GENERAL;
}

static void transfer_image(via_vk_use_state *state, const via_resource_state *resource,
                           const via_vk_barrier_key *key, uint32_t memory)
{
    VkImageMemoryBarrier *acquire = &state->opening_store.images[state->opening.image_count++];
    VkImageMemoryBarrier *release = &state->closing_store.images[state->closing.image_count++];
    *acquire =
        via_vk_image_barrier(resource, resting_layout(resource->storage, key, memory), key->layout);
    *release = via_vk_image_barrier(resource, key->final_layout, VK_IMAGE_LAYOUT_GENERAL);
    acquire->dstAccessMask = key->access;
    release->srcAccessMask = writes_of(key->access);

    if (memory & VIA_VK_EXPORTED) {
        owners owners = owners_of(state, resource->storage, key);
        acquire->srcQueueFamilyIndex = owners.before;
        acquire->dstQueueFamilyIndex = release->srcQueueFamilyIndex = owners.during;
        release->dstQueueFamilyIndex = VK_QUEUE_FAMILY_EXTERNAL;
    } else {
        acquire->srcAccessMask = VK_ACCESS_MEMORY_WRITE_BIT | VK_ACCESS_HOST_WRITE_BIT;
        release->dstAccessMask = VK_ACCESS_TRANSFER_READ_BIT | VK_ACCESS_HOST_READ_BIT;
    }
}

static void add_memory_barrier(via_vk_barriers *barriers, via_vk_barrier_store *store,
                               VkAccessFlags source, VkAccessFlags destination)
{
    store->memory = (VkMemoryBarrier){VK_STRUCTURE_TYPE_MEMORY_BARRIER, NULL, source, destination};
    barriers->memory_count = 1;
}

/* A queue ownership acquire runs in no particular stage, so the use's semaphore waits cover all
 * commands. The barrier then needs no source stage, which would cost 3 microseconds on an H100's
 * copy lane. */
static void order_exported(via_vk_use_state *state, bool follows_own, VkAccessFlags access)
{
    state->opening.source_stages = VK_PIPELINE_STAGE_TOP_OF_PIPE_BIT;
    state->closing.destination_stages = VK_PIPELINE_STAGE_BOTTOM_OF_PIPE_BIT;
    if (follows_own || state->opening.image_count != 0)
        state->opening.source_stages = VK_PIPELINE_STAGE_ALL_COMMANDS_BIT;
    if (follows_own)
        add_memory_barrier(&state->opening, &state->opening_store, VK_ACCESS_MEMORY_WRITE_BIT,
                           access);
}

/* A submit makes only the host's earlier writes visible, and a stream may write later. */
static void order_with_host(via_vk_use_state *state, VkAccessFlags access)
{
    state->opening.source_stages = VK_PIPELINE_STAGE_ALL_COMMANDS_BIT | VK_PIPELINE_STAGE_HOST_BIT;
    state->closing.destination_stages = VK_PIPELINE_STAGE_TRANSFER_BIT | VK_PIPELINE_STAGE_HOST_BIT;
    add_memory_barrier(&state->opening, &state->opening_store,
                       VK_ACCESS_MEMORY_WRITE_BIT | VK_ACCESS_HOST_WRITE_BIT, access);
    add_memory_barrier(&state->closing, &state->closing_store, writes_of(access),
                       VK_ACCESS_TRANSFER_READ_BIT | VK_ACCESS_TRANSFER_WRITE_BIT |
                           VK_ACCESS_HOST_READ_BIT | VK_ACCESS_HOST_WRITE_BIT);
}

static via_vk_barriers no_barriers(const via_vk_barrier_store *store)
{
    return (via_vk_barriers){
        .memory = &store->memory, .buffers = store->buffers, .images = store->images};
}

void via_vk_build_barriers(const via_ledger *ledger, const via_use *use,
                           const via_vk_access *accesses, uint32_t memory, via_vk_use_state *state)
{
    state->opening = no_barriers(&state->opening_store);
    state->closing = no_barriers(&state->closing_store);
    state->steps = state->parts_recorded = 0;
    VkAccessFlags access = 0;

    for (uint32_t i = 0; i < use->batch.count; i++) {
        const via_resource_state *resource = via_batch_resource(&use->batch, i);
        const via_vk_storage *own = &((const via_vk_resource *)resource->storage)->own;
        via_vk_barrier_key *key = &state->keys[i];
        *key = make_key(ledger, resource, &accesses[i]);
        state->steps |= key->steps;
        state->opening.destination_stages |= key->stages;
        access |= key->access;

        if (own->image)
            transfer_image(state, resource, key, memory);
        else if (memory & VIA_VK_EXPORTED)
            transfer_buffer(state, resource->storage, key);
    }

    state->closing.source_stages = state->opening.destination_stages;
    if (memory & VIA_VK_EXPORTED)
        order_exported(state, use->plan.follows_own || (state->steps & VIA_VK_NEVER_RELEASED),
                       access);
    else
        order_with_host(state, access);
}

void via_vk_record_barriers(const via_vk_table *vk, const via_vk_barriers *barriers,
                            VkCommandBuffer commands)
{
    vk->vkCmdPipelineBarrier(commands, barriers->source_stages, barriers->destination_stages, 0,
                             barriers->memory_count, barriers->memory, barriers->buffer_count,
                             barriers->buffers, barriers->image_count, barriers->images);
}
