#include "interop/resources/resource.h"

#include "base/descriptor.h"
#include "base/text.h"
#include "interop/bridge/refusal.h"
#include "interop/bridge/timelines.h"
#include "interop/resources/staging.h"

#include <stdlib.h>

#define BUFFER_USAGES                                                                              \
    (VIA_USAGE_VERTEX | VIA_USAGE_INDEX | VIA_USAGE_UNIFORM | VIA_USAGE_STORAGE |                  \
     VIA_USAGE_INDIRECT)

via_status via_resource_find(via_bridge *bridge, via_resource resource, via_resource_state **state)
{
    void *object = NULL;
    VIA_TRY(via_handles_find(&bridge->handles, VIA_KIND_RESOURCE, resource.id, &object));
    *state = object;
    return VIA_OK;
}

via_status via_resource_require_image(const via_resource_state *resource, bool image)
{
    if (image == (resource->info.shape != VIA_SHAPE_BUFFER))
        return VIA_OK;
    return VIA_FAIL(VIA_ERROR_INVALID_ARGUMENT, "'%s' is %s", resource->label,
                    image ? "a buffer, not an image" : "an image, not a buffer");
}

static void free_resource(via_bridge *bridge, via_resource_state *resource)
{
    if (resource->levels && via_ledger_is_staged(&bridge->ledger))
        via_staging_destroy(bridge, resource);
    if (resource->storage)
        bridge->graphics->ops->resource_destroy(bridge->graphics, resource);
    free(resource->levels);
    free(resource);
}

static via_status zero_levels(via_bridge *bridge, const via_resource_state *resource)
{
    via_compute_side *compute = bridge->compute;
    if (resource->info.shape == VIA_SHAPE_BUFFER)
        return compute->ops->memory_zero(compute, resource->levels->pointer, resource->info.size,
                                         bridge->internal_stream);

    for (uint32_t index = 0; index < via_mapping_count(&resource->info); index++) {
        via_level level = via_level_of(&resource->info, index % resource->info.levels);
        level.depth = resource->levels[index].depth;
        if (level.depth != 0)
            VIA_TRY(compute->ops->image->zero(compute, &level, &resource->levels[index],
                                              bridge->internal_stream));
    }
    return VIA_OK;
}

static via_status zero_contents(via_bridge *bridge, via_resource_state *resource)
{
    via_graphics_side *graphics = bridge->graphics;
    via_batch *batch = &bridge->batch;
    batch->count = 1;
    batch->entries[0] = &resource->entry;
    batch->intents[0] = VIA_DISCARD;

    if (graphics->ops->map)
        VIA_TRY(graphics->ops->map(graphics, batch, bridge->internal_stream));
    via_status status = zero_levels(bridge, resource);
    if (graphics->ops->unmap)
        status = via_first_failure(status,
                                   graphics->ops->unmap(graphics, batch, bridge->internal_stream));
    VIA_TRY(status);

    VIA_TRY(via_timelines_end(bridge, via_ledger_next_internal_sync_point(&bridge->ledger), false,
                              bridge->internal_stream));
    via_ledger_create(&bridge->ledger, &resource->entry);
    return VIA_OK;
}

static via_status describe_levels(via_resource_state *resource)
{
    resource->levels = calloc(via_mapping_count(&resource->info), sizeof *resource->levels);
    if (!resource->levels)
        return VIA_NO_MEMORY("a resource");

    for (uint32_t index = 0; index < resource->info.levels; index++) {
        via_level level = via_level_of(&resource->info, index);
        resource->levels[index] = (via_mapping){.size = level.size,
                                                .width = level.width,
                                                .height = level.height,
                                                .depth = level.depth,
                                                .shape = resource->info.shape};
    }
    return VIA_OK;
}

static via_status build_resource(via_bridge *bridge, via_resource_state *resource,
                                 const via_origin *origin)
{
    VIA_TRY(via_graphics_check_thread(bridge->graphics));
    VIA_TRY(via_resources_collect(bridge));
    if ((resource->info.usage & VIA_USAGE_SHARED) && !bridge->graphics->exports)
        return VIA_FAIL(
            VIA_ERROR_UNSUPPORTED,
            "VIA_USAGE_SHARED needs the external transport, with CUDA or on a software renderer");
    VIA_TRY(describe_levels(resource));
    if (origin && origin->memory && origin->memory->pointer) {
        resource->borrows_pointer = true;
        resource->levels->pointer = origin->memory->pointer;
    }

    VIA_TRY(via_handles_add(&bridge->handles, VIA_KIND_RESOURCE, resource, &resource->handle.id));
    VIA_TRY(bridge->graphics->ops->resource_create(bridge->graphics, resource, origin));
    if (via_ledger_is_staged(&bridge->ledger))
        VIA_TRY(via_staging_create(bridge, resource));

    if (origin)
        via_ledger_adopt(&resource->entry);
    else
        VIA_TRY(zero_contents(bridge, resource));
    bridge->counters.live_resources++;
    return VIA_OK;
}

via_status via_resource_create(via_bridge *bridge, const via_resource_info *info,
                               const via_origin *origin, via_resource_state **created)
{
    via_resource_state *resource = calloc(1, sizeof *resource);
    if (!resource)
        return VIA_NO_MEMORY("a resource");
    VIA_FORMAT(resource->label, "%s", info->label);
    resource->info = *info;
    resource->info.label = resource->label;

    via_status status = via_os_handle_diagnose(build_resource(bridge, resource, origin));
    if (status == VIA_OK) {
        *created = resource;
        return VIA_OK;
    }

    if (resource->handle.id != 0)
        via_handles_remove(&bridge->handles, resource->handle.id);
    free_resource(bridge, resource);
    return VIA_FAIL(status, "cannot create '%s': %s", info->label, via_error_message());
}

via_status via_buffer_describe(const via_buffer_desc *desc, via_resource_info *info)
{
    VIA_REQUIRE(desc);
    via_buffer_desc buffer;
    VIA_TRY(VIA_READ_DESC(via_buffer_desc, &buffer, desc));

    uint32_t usage = buffer.usage & ~(uint32_t)VIA_USAGE_SHARED;
    *info = (via_resource_info){
        .label = buffer.label ? buffer.label : "unnamed buffer",
        .size = buffer.size,
        .usage = buffer.usage | (usage ? 0 : BUFFER_USAGES),
        .levels = 1,
        .api_usage = buffer.api_usage,
    };
    if (info->size == 0)
        return VIA_FAIL(VIA_ERROR_INVALID_ARGUMENT, "cannot create '%s': its size is zero",
                        info->label);
    if (info->api_usage > INT32_MAX)
        return VIA_FAIL(VIA_ERROR_INVALID_ARGUMENT,
                        "cannot create '%s': api_usage %#x is no VkBufferUsageFlags", info->label,
                        info->api_usage);
    if (usage & ~(uint32_t)BUFFER_USAGES)
        return VIA_FAIL(VIA_ERROR_INVALID_ARGUMENT,
                        "cannot create '%s': usage %#x has bits that a buffer cannot have",
                        info->label, usage);
    return VIA_OK;
}

via_status via_resource_create_buffer(via_bridge *bridge, const via_buffer_desc *desc,
                                      via_resource_state **resource)
{
    via_resource_info info;
    VIA_TRY(via_buffer_describe(desc, &info));
    return via_resource_create(bridge, &info, NULL, resource);
}

void via_resource_replace(via_bridge *bridge, via_resource_state *resource,
                          via_resource_state *successor)
{
    via_resource_state old = *resource;
    via_handles_remove(&bridge->handles, successor->handle.id);
    bridge->counters.live_resources--;

    *resource = *successor;
    resource->handle = old.handle;
    resource->info.label = resource->label;
    *successor = old;
    free_resource(bridge, successor);
}

void via_resource_retire(via_bridge *bridge, via_resource_state *resource)
{
    via_handles_remove(&bridge->handles, resource->handle.id);
    if (bridge->graphics->ops->resource_retire)
        bridge->graphics->ops->resource_retire(resource);
    resource->next_deferred = bridge->deferred;
    bridge->deferred = resource;
    bridge->counters.live_resources--;
    bridge->counters.deferred_resources++;
}

via_status via_resources_collect(via_bridge *bridge)
{
    if (!bridge->deferred || via_graphics_check_thread(bridge->graphics) != VIA_OK)
        return VIA_OK;

    via_resource_state **link = &bridge->deferred;
    while (*link) {
        via_resource_state *resource = *link;
        bool finished = false;
        VIA_TRY(via_timelines_query(bridge, resource->entry.last, &finished));
        if (!finished) {
            link = &resource->next_deferred;
            continue;
        }

        *link = resource->next_deferred;
        bridge->counters.deferred_resources--;
        free_resource(bridge, resource);
    }
    return VIA_OK;
}

via_status via_resources_check_idle(via_bridge *bridge)
{
    for (uint32_t i = 0; i < bridge->handles.count; i++) {
        if (bridge->handles.slots[i].kind != VIA_KIND_RESOURCE)
            continue;

        const via_resource_state *resource = bridge->handles.slots[i].object;
        via_status status = via_ledger_check_destroy(&resource->entry, true);
        if (status != VIA_OK)
            return via_refuse(status, "destroy the bridge of", &resource->entry);
    }
    return VIA_OK;
}

void via_resources_destroy(via_bridge *bridge)
{
    for (uint32_t i = 0; i < bridge->handles.count; i++) {
        if (bridge->handles.slots[i].kind == VIA_KIND_RESOURCE)
            via_resource_retire(bridge, bridge->handles.slots[i].object);
    }

    while (bridge->deferred) {
        via_resource_state *resource = bridge->deferred;
        bridge->deferred = resource->next_deferred;
        free_resource(bridge, resource);
    }
}

static via_status buffer_create(via_bridge *bridge, const via_buffer_desc *desc,
                                via_resource *buffer)
{
    VIA_REQUIRE(buffer);
    via_resource_state *resource = NULL;
    VIA_TRY(via_resource_create_buffer(bridge, desc, &resource));
    *buffer = resource->handle;
    return VIA_OK;
}

via_status via_buffer_create(via_bridge *bridge, const via_buffer_desc *desc, via_resource *buffer)
{
    VIA_TRY(via_bridge_enter(bridge));
    return via_bridge_leave(bridge, buffer_create(bridge, desc, buffer));
}

static via_status resource_destroy(via_bridge *bridge, via_resource resource)
{
    via_resource_state *state = NULL;
    VIA_TRY(via_resource_find(bridge, resource, &state));

    via_status status = via_ledger_check_destroy(&state->entry, false);
    if (status != VIA_OK)
        return via_refuse(status, "destroy", &state->entry);

    via_resource_retire(bridge, state);
    return via_resources_collect(bridge);
}

via_status via_resource_destroy(via_bridge *bridge, via_resource resource)
{
    if (resource.id == 0)
        return VIA_OK;
    VIA_TRY(via_bridge_enter(bridge));
    return via_bridge_leave(bridge, resource_destroy(bridge, resource));
}

static via_status resource_wait(via_bridge *bridge, via_resource resource)
{
    via_resource_state *state = NULL;
    VIA_TRY(via_resource_find(bridge, resource, &state));
    return via_timelines_await(bridge, state->entry.last);
}

via_status via_resource_wait(via_bridge *bridge, via_resource resource)
{
    VIA_TRY(via_bridge_enter(bridge));
    return via_bridge_leave(bridge, resource_wait(bridge, resource));
}

static via_status get_info(via_bridge *bridge, via_resource resource,
                           const via_resource_info **info)
{
    VIA_REQUIRE(info);
    via_resource_state *state = NULL;
    VIA_TRY(via_resource_find(bridge, resource, &state));
    *info = &state->info;
    return VIA_OK;
}

via_status via_resource_get_info(via_bridge *bridge, via_resource resource,
                                 const via_resource_info **info)
{
    VIA_TRY(via_bridge_enter(bridge));
    return via_bridge_leave(bridge, get_info(bridge, resource, info));
}

via_status via_bridge_collect(via_bridge *bridge)
{
    VIA_TRY(via_bridge_enter(bridge));
    return via_bridge_leave(bridge, via_resources_collect(bridge));
}
