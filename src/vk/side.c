#include "vk/side.h"

#include "support/text.h"

#include <stdlib.h>

static via_status image_check(via_graphics_side *base, const via_resource_info *info)
{
    const via_vk_side *side = (via_vk_side *)base;
    VkImageCreateInfo ignored;
    return via_vk_image_plan(&side->device, info, side->memory, &ignored);
}

static via_status resource_create(via_graphics_side *base, via_record *record, const void *origin)
{
    (void)origin;
    via_vk_side *side = (via_vk_side *)base;
    via_vk_resource *resource = calloc(1, sizeof *resource);
    if (!resource)
        return VIA_NO_MEMORY("a resource");
    record->storage = resource;

    VIA_TRY(via_vk_storage_create(&side->device, &record->info, side->memory, &resource->own));
    if (!side->bridge->ledger.two_copies)
        return via_vk_storage_share(&side->device, side->bridge->compute, &record->info,
                                    &resource->own, record->levels);

    VIA_TRY(via_vk_storage_create(&side->device, &(via_resource_info){.size = record->info.size},
                                  VIA_VK_HOST_MAPPED, &resource->mirror));
    record->mirror = resource->mirror.host;
    return VIA_OK;
}

static void resource_destroy(via_graphics_side *base, via_record *record)
{
    via_vk_side *side = (via_vk_side *)base;
    via_vk_resource *resource = record->storage;
    via_vk_semaphores_look(&side->semaphores, &side->bridge->ledger);
    via_vk_storage_unshare(side->bridge->compute, &record->info, &resource->own, record->levels);
    via_vk_storage_destroy(&side->device, &resource->own);
    via_vk_storage_destroy(&side->device, &resource->mirror);
    free(resource);
}

static via_status reached(via_graphics_side *base, uint32_t timeline, uint64_t *value)
{
    return via_vk_semaphores_reached(&((via_vk_side *)base)->semaphores, timeline, value);
}

static via_status stream_wait(via_graphics_side *base, via_stream stream, via_mark mark)
{
    return via_vk_semaphores_wait(&((via_vk_side *)base)->semaphores, stream, mark);
}

static via_status stream_signal(via_graphics_side *base, via_stream stream, via_mark mark)
{
    return via_vk_semaphores_signal(&((via_vk_side *)base)->semaphores, stream, mark);
}

static via_status pair(via_graphics_side *base, via_stream relay, uint32_t use, via_pair_step step)
{
    return via_vk_semaphores_pair(&((via_vk_side *)base)->semaphores, relay, use, step);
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
    if (side->device.software) /* see via_vk_queue_drain */
        (void)via_vk_device_drain(&side->device, side->bridge->info.timeout_ms);

    for (uint32_t family = 0; family < VIA_VK_MAX_FAMILIES; family++)
        via_vk_brackets_destroy(&side->device, &side->brackets[family]);
    via_vk_semaphores_destroy(&side->semaphores);
    via_vk_device_close(&side->device);
    free(side);
}

static const via_graphics_ops vulkan_ops = {
    .destroy = destroy,
    .image_check = image_check,
    .resource_create = resource_create,
    .resource_destroy = resource_destroy,
    .reached = reached,
    .stream_wait = stream_wait,
    .stream_signal = stream_signal,
    .pair = pair,
    .abandon = abandon,
};

via_status via_vk_side_create(via_bridge *bridge, via_vk_instance *instance,
                              const via_vk_desc *desc, const via_vk_device_facts *facts)
{
    via_vk_side *side = calloc(1, sizeof *side);
    if (!side)
        return VIA_NO_MEMORY("the Vulkan side");
    bridge->graphics = &side->base;

    side->base.ops = &vulkan_ops;
    VIA_FORMAT(side->base.name, "%s", facts->name);
    side->bridge = bridge;
    if (bridge->info.transport == VIA_TRANSPORT_EXTERNAL)
        side->memory =
            bridge->info.compute == VIA_COMPUTE_CUDA ? VIA_VK_EXPORTED : VIA_VK_HOST_MAPPED;

    VIA_TRY(via_vk_device_open(instance, desc, facts, &side->device));
    return via_vk_semaphores_create(&side->device, bridge->compute, bridge->info.semaphores,
                                    &side->semaphores);
}
