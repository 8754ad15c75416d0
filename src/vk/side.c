#include "vk/side.h"

#include "base/text.h"
#include "interop/memory/host.h"
#include "interop/memory/release.h"

static via_status image_check(via_graphics_side *base, const via_resource_info *info)
{
    return via_exporter_check_image(&((via_vk_side *)base)->exporter, info);
}

static via_status resource_create(via_graphics_side *base, via_resource_state *resource,
                                  const via_origin *origin)
{
    via_vk_side *side = (via_vk_side *)base;
    return via_vk_resource_create(&side->exporter, &side->blocks, resource, origin);
}

static void resource_destroy(via_graphics_side *base, via_resource_state *resource)
{
    via_vk_side *side = (via_vk_side *)base;
    via_driver_calls_end(side->bridge);
    via_vk_semaphores_poll(&side->exporter.semaphores, &side->bridge->ledger);
    via_driver_calls_begin(side->bridge);
    via_vk_resource_destroy(&side->exporter, resource);
}

static via_status export_memory(via_graphics_side *base, const via_resource_state *resource,
                                via_foreign_memory *memory)
{
    const via_vk_storage *own = &((const via_vk_resource *)resource->storage)->own;
    return via_exporter_export_memory(&((via_vk_side *)base)->exporter, own, memory);
}

static void supply_signal(via_graphics_side *base, uint32_t timeline)
{
    const via_exporter *exporter = &((via_vk_side *)base)->exporter;
    (void)via_vk_device_signal(&exporter->device, exporter->semaphores.handles[timeline]);
}

static via_status abandon(via_graphics_side *base, const via_ledger *ledger)
{
    via_vk_side *side = (via_vk_side *)base;
    via_vk_semaphores_abandon(&side->exporter.semaphores, ledger);
    return via_vk_device_drain(&side->exporter.device, side->bridge->info.timeout_ms);
}

static void destroy(via_graphics_side *base)
{
    via_vk_side *side = (via_vk_side *)base;
    const via_vk_device *device = &side->exporter.device;

    /* lavapipe needs idle queues before a semaphore is destroyed (see via_vk_queue_drain), and the
     * validation layer needs to have seen them idle. */
    if (device->software || (device->info.device && !device->instance.adopted))
        (void)via_vk_device_drain(device, side->bridge->info.timeout_ms);

    for (uint32_t family = 0; family < VIA_VK_MAX_FAMILIES; family++)
        via_vk_barrier_cache_destroy(device, &side->barrier_cache[family]);
    via_exporter_close(&side->exporter);
    via_free(side);
}

static const via_graphics_ops vulkan_ops = {
    .destroy = destroy,
    .image_check = image_check,
    .resource_create = resource_create,
    .resource_destroy = resource_destroy,
    .resource_retire = via_vk_resource_retire,
    .export_memory = export_memory,
    .supply_signal = supply_signal,
    .abandon = abandon,
};

static via_sync_strategy choose_strategy(const via_bridge_info *info)
{
    if (info->transport == VIA_TRANSPORT_STAGED)
        return VIA_SYNC_STAGED_TIMELINE;
    return info->semaphores == VIA_SEMAPHORES_BINARY ? VIA_SYNC_BINARY : VIA_SYNC_TIMELINE;
}

via_status via_vk_side_create(via_bridge *bridge, via_vk_instance *instance,
                              const via_vk_desc *desc,
                              const via_vk_device_capabilities *capabilities)
{
    via_vk_side *side = VIA_ALLOCATE(1, sizeof *side);
    if (!side)
        return VIA_NO_MEMORY("the Vulkan side");
    bridge->graphics = &side->base;

    side->base.ops = &vulkan_ops;
    side->base.use_state_size = sizeof(via_vk_use_state);
    VIA_FORMAT(side->base.name, "%s", capabilities->name);
    side->bridge = bridge;
    bridge->ledger.strategy = choose_strategy(&bridge->info);

    uint32_t memory = 0;
    if (bridge->info.transport != VIA_TRANSPORT_STAGED)
        memory = via_bridge_has(bridge, VIA_CAPABILITY_HOST_MEMORY) ? VIA_VK_HOST_MAPPED
                                                                    : VIA_VK_EXPORTED;

    side->base.exports = via_os_handle_holds(capabilities->memory_handle) &&
                         (memory == VIA_VK_EXPORTED || (memory && capabilities->software));

    VIA_TRY(via_exporter_open(&side->exporter, bridge, memory, instance, desc, capabilities));
    return via_exporter_create_semaphores(&side->exporter);
}

via_status via_vk_require(const via_bridge *bridge)
{
    if (bridge->info.api == VIA_API_VULKAN)
        return VIA_OK;
    return VIA_FAIL(VIA_ERROR_INVALID_ARGUMENT, "this is a Vulkan call, but the bridge's API is %s",
                    via_api_name(bridge->info.api));
}
