#include "vk/side.h"

#include "support/text.h"
#include "vk/storage.h"

#include <stdlib.h>

static via_status resource_create(via_graphics_side *base, via_record *record)
{
    via_vk_side *side = (via_vk_side *)base;
    via_vk_storage *storage = calloc(1, sizeof *storage);
    if (!storage)
        return VIA_NO_MEMORY("a resource");
    record->storage = storage;

    VIA_TRY(via_vk_storage_create_buffer(&side->device, record->info.size, record->info.usage,
                                         side->exported ? VIA_VK_EXPORTED : VIA_VK_HOST_MAPPED,
                                         storage));
    if (side->exported)
        VIA_TRY(via_vk_storage_import(&side->device, side->bridge->compute, storage));

    record->mapping.pointer = side->exported ? storage->imported_pointer : storage->host;
    record->mapping.size = record->info.size;
    return VIA_OK;
}

static void resource_destroy(via_graphics_side *base, via_record *record)
{
    via_vk_side *side = (via_vk_side *)base;
    via_vk_semaphores_look(&side->semaphores, &side->bridge->ledger);
    if (record->storage)
        via_vk_storage_destroy(&side->device, side->bridge->compute, record->storage);
    free(record->storage);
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
    .resource_create = resource_create,
    .resource_destroy = resource_destroy,
    .reached = reached,
    .stream_wait = stream_wait,
    .stream_signal = stream_signal,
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
    side->exported = bridge->info.compute == VIA_COMPUTE_CUDA;

    VIA_TRY(via_vk_device_open(instance, desc, facts, &side->device));
    return via_vk_semaphores_create(&side->device, bridge->compute, side->exported,
                                    &side->semaphores);
}
