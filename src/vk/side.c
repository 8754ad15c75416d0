#include "vk/side.h"

#include "base/text.h"
#include "vk/adopt.h"

#include <stdlib.h>
#include <string.h>

static via_status image_check(via_graphics_side *base, const via_resource_info *info)
{
    const via_vk_side *side = (via_vk_side *)base;
    VkImageCreateInfo ignored;
    return via_vk_image_plan(&side->device, info, side->memory, &ignored);
}

static via_status create_own(via_vk_side *side, via_resource_state *state,
                             const via_foreign_memory *foreign)
{
    via_vk_resource *resource = state->storage;
    bool staged = side->bridge->ledger.two_copies;
    if (via_vk_flags_for(&state->info, side->memory) == VIA_VK_HOST_MAPPED)
        resource->first_layout = VK_IMAGE_LAYOUT_PREINITIALIZED;

    VIA_TRY(via_vk_storage_create(&side->device, &state->info, side->memory,
                                  staged ? NULL : foreign, &resource->own));
    if (staged)
        return VIA_OK;
    return via_vk_storage_share(&side->device, side->bridge->compute, &state->info, &resource->own,
                                state->levels);
}

static via_status resource_create(via_graphics_side *base, via_resource_state *state,
                                  const via_origin *origin)
{
    via_vk_side *side = (via_vk_side *)base;
    via_vk_resource *resource = calloc(1, sizeof *resource);
    if (!resource)
        return VIA_NO_MEMORY("a resource");
    state->storage = resource;

    VIA_TRY(origin && origin->object ? via_vk_borrow(side, state, origin->object)
                                     : create_own(side, state, origin ? origin->memory : NULL));
    if (!side->bridge->ledger.two_copies)
        return VIA_OK;

    via_resource_info mirror = {.label = state->label, .size = state->info.size};
    VIA_TRY(
        via_vk_storage_create(&side->device, &mirror, VIA_VK_HOST_MAPPED, NULL, &resource->mirror));
    state->mirror = resource->mirror.host;
    return VIA_OK;
}

static void resource_retire(via_resource_state *resource)
{
    via_vk_block *block = ((via_vk_resource *)resource->storage)->block;
    if (block)
        block->live_users--;
}

static void resource_destroy(via_graphics_side *base, via_resource_state *state)
{
    via_vk_side *side = (via_vk_side *)base;
    via_compute_side *compute = side->bridge->compute;
    via_vk_resource *resource = state->storage;
    via_vk_semaphores_poll(&side->semaphores, &side->bridge->ledger);

    if (resource->block) {
        compute->ops->image->destroy(compute, &state->info, state->levels, true);
        via_vk_block_release(&side->blocks, compute, resource->block);
    }
    if (!resource->borrowed) {
        via_vk_storage_unshare(compute, &state->info, &resource->own, state->levels);
        via_vk_storage_destroy(&side->device, &resource->own);
    }
    via_vk_storage_destroy(&side->device, &resource->mirror);
    free(resource);
}

static via_status export_memory(via_graphics_side *base, const via_resource_state *resource,
                                via_foreign_memory *memory)
{
    const via_vk_storage *own = &((const via_vk_resource *)resource->storage)->own;
    memory->size = own->memory_size;
    return via_vk_storage_export(&((via_vk_side *)base)->device, own, &memory->handle);
}

static via_status reached(via_graphics_side *base, uint32_t timeline, uint64_t *value)
{
    return via_vk_semaphores_reached(&((via_vk_side *)base)->semaphores, timeline, value);
}

static via_status stream_wait(via_graphics_side *base, via_stream stream, via_sync_point sync_point)
{
    return via_vk_semaphores_wait(&((via_vk_side *)base)->semaphores, stream, sync_point);
}

static via_status stream_signal(via_graphics_side *base, via_stream stream,
                                via_sync_point sync_point)
{
    return via_vk_semaphores_signal(&((via_vk_side *)base)->semaphores, stream, sync_point);
}

static via_status pair(via_graphics_side *base, via_stream internal_stream, uint32_t use,
                       via_binary_step step)
{
    return via_vk_semaphores_pair(&((via_vk_side *)base)->semaphores, internal_stream, use, step);
}

static void release(via_graphics_side *base, const via_ledger *ledger)
{
    via_vk_semaphores_release(&((via_vk_side *)base)->semaphores, ledger);
}

static via_status abandon(via_graphics_side *base, const via_ledger *ledger)
{
    via_vk_side *side = (via_vk_side *)base;
    via_vk_semaphores_abandon(&side->semaphores, ledger);
    return via_vk_device_drain(&side->device, side->bridge->info.timeout_ms);
}

static void destroy(via_graphics_side *base)
{
    via_vk_side *side = (via_vk_side *)base;

    /* See via_vk_queue_drain. It also tells a validation layer that the semaphores are
     * done with. */
    if (side->device.software || (side->device.info.device && !side->device.instance.adopted))
        (void)via_vk_device_drain(&side->device, side->bridge->info.timeout_ms);

    for (uint32_t family = 0; family < VIA_VK_MAX_FAMILIES; family++)
        via_vk_barrier_cache_destroy(&side->device, &side->barrier_cache[family]);
    via_vk_semaphores_destroy(&side->semaphores);
    via_vk_device_close(&side->device);
    free(side);
}

static const via_graphics_ops vulkan_ops = {
    .destroy = destroy,
    .image_check = image_check,
    .resource_create = resource_create,
    .resource_destroy = resource_destroy,
    .resource_retire = resource_retire,
    .export_memory = export_memory,
    .reached = reached,
    .stream_wait = stream_wait,
    .stream_signal = stream_signal,
    .pair = pair,
    .release = release,
    .abandon = abandon,
};

via_status via_vk_side_create(via_bridge *bridge, via_vk_instance *instance,
                              const via_vk_desc *desc,
                              const via_vk_device_capabilities *capabilities)
{
    via_vk_side *side = calloc(1, sizeof *side);
    if (!side)
        return VIA_NO_MEMORY("the Vulkan side");
    bridge->graphics = &side->base;

    side->base.ops = &vulkan_ops;
    VIA_FORMAT(side->base.name, "%s", capabilities->name);
    side->bridge = bridge;
    if (bridge->info.transport == VIA_TRANSPORT_EXTERNAL)
        side->memory =
            bridge->info.compute == VIA_COMPUTE_CUDA ? VIA_VK_EXPORTED : VIA_VK_HOST_MAPPED;

    side->base.exports = side->memory == VIA_VK_EXPORTED ||
                         (side->memory && capabilities->software && capabilities->memory_fd);
    memcpy(side->base.uuids, capabilities->uuid, VIA_UUID_SIZE);
    memcpy(side->base.uuids + VIA_UUID_SIZE, capabilities->driver_uuid, VIA_UUID_SIZE);

    VIA_TRY(via_vk_device_open(instance, desc, capabilities, &side->device));
    return via_vk_semaphores_create(&side->device, bridge->compute, bridge->info.semaphores,
                                    &side->semaphores);
}
