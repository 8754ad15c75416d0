#include "interop/resources/resource.h"

#include "base/descriptor.h"
#include "base/text.h"
#include "interop/hand_over/timelines.h"
#include "interop/refusal.h"
#include "interop/resources/staging.h"

#include <stdlib.h>

#define BUFFER_USAGES                                                                              \
    (VIA_USAGE_VERTEX | VIA_USAGE_INDEX | VIA_USAGE_UNIFORM | VIA_USAGE_STORAGE |                  \
     VIA_USAGE_INDIRECT)

via_status via_record_find(via_bridge *bridge, via_resource resource, via_record **record)
{
    void *object = NULL;
    VIA_TRY(via_handles_find(&bridge->handles, VIA_KIND_RESOURCE, resource.id, &object));
    *record = object;
    return VIA_OK;
}

via_status via_record_require_image(const via_record *record, bool image)
{
    if (image == (record->info.shape != VIA_SHAPE_BUFFER))
        return VIA_OK;
    return VIA_FAIL(VIA_ERROR_INVALID_ARGUMENT, "'%s' is %s", record->label,
                    image ? "a buffer, not an image" : "an image, not a buffer");
}

via_status via_record_allocate(via_compute_side *compute, via_record *record)
{
    if (record->info.shape != VIA_SHAPE_BUFFER)
        return compute->ops->image->create(compute, &record->info, record->levels);
    return record->borrows_pointer
               ? VIA_OK
               : compute->ops->memory_create(compute, record->info.size, &record->levels->pointer);
}

void via_record_deallocate(via_compute_side *compute, via_record *record)
{
    if (record->info.shape != VIA_SHAPE_BUFFER)
        compute->ops->image->destroy(compute, &record->info, record->levels, true);
    else if (!record->borrows_pointer)
        compute->ops->memory_destroy(compute, record->levels->pointer);
}

static void free_record(via_bridge *bridge, via_record *record)
{
    if (record->levels && bridge->ledger.two_copies)
        via_staging_destroy(bridge, record);
    if (record->storage)
        bridge->graphics->ops->resource_destroy(bridge->graphics, record);
    free(record->levels);
    free(record);
}

static via_status zero_levels(via_bridge *bridge, const via_record *record)
{
    via_compute_side *compute = bridge->compute;
    if (record->info.shape == VIA_SHAPE_BUFFER)
        return compute->ops->memory_zero(compute, record->levels->pointer, record->info.size,
                                         bridge->relay);

    for (uint32_t index = 0; index < via_mapping_count(&record->info); index++) {
        via_level level = via_level_of(&record->info, index % record->info.levels);
        level.depth = record->levels[index].depth;
        if (level.depth != 0)
            VIA_TRY(
                compute->ops->image->zero(compute, &level, &record->levels[index], bridge->relay));
    }
    return VIA_OK;
}

static via_status zero_contents(via_bridge *bridge, via_record *record)
{
    via_graphics_side *graphics = bridge->graphics;
    via_batch *batch = &bridge->batch;
    batch->count = 1;
    batch->entries[0] = &record->entry;
    batch->intents[0] = VIA_DISCARD;

    if (graphics->ops->map)
        VIA_TRY(graphics->ops->map(graphics, batch, bridge->relay));
    via_status status = zero_levels(bridge, record);
    if (graphics->ops->unmap)
        status = via_first_failure(status, graphics->ops->unmap(graphics, batch, bridge->relay));
    VIA_TRY(status);

    VIA_TRY(via_timelines_end(bridge, via_ledger_next_relay_mark(&bridge->ledger), false,
                              bridge->relay));
    via_ledger_create(&bridge->ledger, &record->entry);
    return VIA_OK;
}

static via_status describe_levels(via_record *record)
{
    record->levels = calloc(via_mapping_count(&record->info), sizeof *record->levels);
    if (!record->levels)
        return VIA_NO_MEMORY("a resource");

    for (uint32_t index = 0; index < record->info.levels; index++) {
        via_level level = via_level_of(&record->info, index);
        record->levels[index] = (via_mapping){.size = level.size,
                                              .width = level.width,
                                              .height = level.height,
                                              .depth = level.depth,
                                              .shape = record->info.shape};
    }
    return VIA_OK;
}

static via_status build_record(via_bridge *bridge, via_record *record, const via_origin *origin)
{
    VIA_TRY(via_graphics_check_thread(bridge->graphics));
    VIA_TRY(via_records_collect(bridge));
    if ((record->info.usage & VIA_USAGE_SHARED) && !bridge->graphics->exports)
        return VIA_FAIL(
            VIA_ERROR_UNSUPPORTED,
            "VIA_USAGE_SHARED needs the external transport, with CUDA or on a software renderer");
    VIA_TRY(describe_levels(record));
    if (origin && origin->memory && origin->memory->pointer) {
        record->borrows_pointer = true;
        record->levels->pointer = origin->memory->pointer;
    }

    VIA_TRY(via_handles_add(&bridge->handles, VIA_KIND_RESOURCE, record, &record->handle.id));
    VIA_TRY(bridge->graphics->ops->resource_create(bridge->graphics, record, origin));
    if (bridge->ledger.two_copies)
        VIA_TRY(via_staging_create(bridge, record));

    if (origin)
        via_ledger_adopt(&record->entry);
    else
        VIA_TRY(zero_contents(bridge, record));
    bridge->counters.live_resources++;
    return VIA_OK;
}

via_status via_record_create(via_bridge *bridge, const via_resource_info *info,
                             const via_origin *origin, via_record **created)
{
    via_record *record = calloc(1, sizeof *record);
    if (!record)
        return VIA_NO_MEMORY("a resource");
    VIA_FORMAT(record->label, "%s", info->label);
    record->info = *info;
    record->info.label = record->label;

    via_status status = via_os_handle_diagnose(build_record(bridge, record, origin));
    if (status == VIA_OK) {
        *created = record;
        return VIA_OK;
    }

    if (record->handle.id != 0)
        via_handles_remove(&bridge->handles, record->handle.id);
    free_record(bridge, record);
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

via_status via_record_create_buffer(via_bridge *bridge, const via_buffer_desc *desc,
                                    via_record **record)
{
    via_resource_info info;
    VIA_TRY(via_buffer_describe(desc, &info));
    return via_record_create(bridge, &info, NULL, record);
}

void via_record_replace(via_bridge *bridge, via_record *record, via_record *successor)
{
    via_record old = *record;
    via_handles_remove(&bridge->handles, successor->handle.id);
    bridge->counters.live_resources--;

    *record = *successor;
    record->handle = old.handle;
    record->info.label = record->label;
    *successor = old;
    free_record(bridge, successor);
}

void via_record_retire(via_bridge *bridge, via_record *record)
{
    via_handles_remove(&bridge->handles, record->handle.id);
    if (bridge->graphics->ops->resource_retire)
        bridge->graphics->ops->resource_retire(record);
    record->next_deferred = bridge->deferred;
    bridge->deferred = record;
    bridge->counters.live_resources--;
    bridge->counters.deferred_resources++;
}

via_status via_records_collect(via_bridge *bridge)
{
    if (!bridge->deferred || via_graphics_check_thread(bridge->graphics) != VIA_OK)
        return VIA_OK;

    via_record **link = &bridge->deferred;
    while (*link) {
        via_record *record = *link;
        bool finished = false;
        VIA_TRY(via_timelines_query(bridge, record->entry.last, &finished));
        if (!finished) {
            link = &record->next_deferred;
            continue;
        }

        *link = record->next_deferred;
        bridge->counters.deferred_resources--;
        free_record(bridge, record);
    }
    return VIA_OK;
}

via_status via_records_check_idle(via_bridge *bridge)
{
    for (uint32_t i = 0; i < bridge->handles.count; i++) {
        if (bridge->handles.slots[i].kind != VIA_KIND_RESOURCE)
            continue;

        const via_record *record = bridge->handles.slots[i].object;
        via_status status = via_ledger_check_destroy(&record->entry, true);
        if (status != VIA_OK)
            return via_refuse(status, "destroy the bridge of", &record->entry);
    }
    return VIA_OK;
}

void via_records_destroy(via_bridge *bridge)
{
    for (uint32_t i = 0; i < bridge->handles.count; i++) {
        if (bridge->handles.slots[i].kind == VIA_KIND_RESOURCE)
            via_record_retire(bridge, bridge->handles.slots[i].object);
    }

    while (bridge->deferred) {
        via_record *record = bridge->deferred;
        bridge->deferred = record->next_deferred;
        free_record(bridge, record);
    }
}

static via_status buffer_create(via_bridge *bridge, const via_buffer_desc *desc,
                                via_resource *buffer)
{
    VIA_REQUIRE(buffer);
    via_record *record = NULL;
    VIA_TRY(via_record_create_buffer(bridge, desc, &record));
    *buffer = record->handle;
    return VIA_OK;
}

via_status via_buffer_create(via_bridge *bridge, const via_buffer_desc *desc, via_resource *buffer)
{
    VIA_TRY(via_bridge_enter(bridge));
    return via_bridge_leave(bridge, buffer_create(bridge, desc, buffer));
}

static via_status resource_destroy(via_bridge *bridge, via_resource resource)
{
    via_record *record = NULL;
    VIA_TRY(via_record_find(bridge, resource, &record));

    via_status status = via_ledger_check_destroy(&record->entry, false);
    if (status != VIA_OK)
        return via_refuse(status, "destroy", &record->entry);

    via_record_retire(bridge, record);
    return via_records_collect(bridge);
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
    via_record *record = NULL;
    VIA_TRY(via_record_find(bridge, resource, &record));
    return via_timelines_await(bridge, record->entry.last);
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
    via_record *record = NULL;
    VIA_TRY(via_record_find(bridge, resource, &record));
    *info = &record->info;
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
    return via_bridge_leave(bridge, via_records_collect(bridge));
}
