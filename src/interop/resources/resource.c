#include "interop/resources/resource.h"

#include "base/descriptor.h"
#include "base/text.h"
#include "interop/bridge/compute.h"
#include "interop/bridge/readers.h"
#include "interop/bridge/refusal.h"
#include "interop/bridge/timelines.h"
#include "interop/memory/host.h"
#include "interop/memory/release.h"
#include "interop/resources/private_memory.h"
#include "interop/resources/staging.h"

#define BUFFER_USAGES                                                                              \
    (VIA_USAGE_VERTEX | VIA_USAGE_INDEX | VIA_USAGE_UNIFORM | VIA_USAGE_STORAGE |                  \
     VIA_USAGE_INDIRECT)
#define STAGED_COPIES 3 /* of the contents: each side's, and the mirror */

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

/* On the peer transport, the graphics side must find the display's levels in `levels`. */
static void swap_levels(via_resource_state *resource)
{
    via_mapping *levels = resource->levels;
    resource->levels = resource->peer_levels;
    resource->peer_levels = levels;
}

/* The lock is not held. */
static void free_resource(via_bridge *bridge, via_resource_state *resource)
{
    if (resource->levels && via_ledger_keeps_copies(&bridge->ledger))
        via_staging_destroy(bridge, resource);
    if (resource->peer_levels)
        swap_levels(resource);
    if (resource->storage)
        bridge->graphics->ops->resource_destroy(bridge->graphics, resource);
    if (resource->foreign.imported)
        via_release_later(bridge, resource->foreign);
    via_readers_destroy(&resource->entry.readers);
    via_free(resource->levels);
    via_free(resource->peer_levels);
    via_free(resource);
}

static void free_postponed(via_pool_item *item)
{
    free_resource(item->owner, VIA_CONTAINER_OF(item, via_resource_state, postponed));
}

/* Unpinning a mirror or unregistering an object may wait for kernels, and comes before the rest, so
 * the whole resource stays with the pool. But the caller's own object must be unregistered now. */
static void release_resource(via_bridge *bridge, via_resource_state *resource)
{
    bool registered = bridge->graphics->ops->map && !resource->adopted;
    if (!resource->pinned && !registered) {
        free_resource(bridge, resource);
        return;
    }

    uint64_t copies = resource->pinned ? STAGED_COPIES : 1;
    resource->postponed = (via_pool_item){
        .destroy = free_postponed, .owner = bridge, .size = copies * resource->info.size};
    via_pool_postpone(&bridge->pool, &resource->postponed);
}

/* For a resource that no handle names and no work uses. It keeps the thread's error message. */
static void discard(via_bridge *bridge, via_resource_state *resource)
{
    via_message_push(&(via_saved_message){0});
    via_driver_calls_begin(bridge);
    free_resource(bridge, resource);
    via_driver_calls_end(bridge);

    via_release_excess(bridge);
    via_message_pop();
}

static via_status zero_levels(via_bridge *bridge, const via_resource_state *resource)
{
    via_compute_side *compute = bridge->compute;
    if (resource->info.shape == VIA_SHAPE_BUFFER)
        return compute->ops->memory_zero(compute, resource->levels->pointer, resource->info.size,
                                         bridge->internal_stream);

    for (uint32_t index = 0; index < via_mapping_count(&resource->info); index++) {
        via_level level = via_level_of(&resource->info, index % via_level_count(&resource->info));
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
        status = VIA_FIRST_FAILURE(status,
                                   graphics->ops->unmap(graphics, batch, bridge->internal_stream));
    VIA_TRY(status);

    VIA_TRY(via_timelines_end(bridge, via_ledger_next(&bridge->ledger, VIA_ZEROING_TIMELINE), false,
                              bridge->internal_stream));
    via_ledger_create(&bridge->ledger, &resource->entry);
    return VIA_OK;
}

static via_status describe_levels(via_resource_state *resource)
{
    resource->levels = VIA_ALLOCATE(via_mapping_count(&resource->info), sizeof *resource->levels);
    if (!resource->levels)
        return VIA_NO_MEMORY("a resource");

    for (uint32_t index = 0; index < via_level_count(&resource->info); index++) {
        via_level level = via_level_of(&resource->info, index);
        resource->levels[index] = (via_mapping){.size = level.size,
                                                .width = level.width,
                                                .height = level.height,
                                                .depth = level.depth,
                                                .shape = resource->info.shape};
    }
    return VIA_OK;
}

/* Memory that the caller provides is the compute side's copy, and an object is the display's. */
static via_status build_on_peer(via_bridge *bridge, via_resource_state *resource,
                                const via_origin *origin)
{
    swap_levels(resource);
    via_status status = describe_levels(resource);
    if (status == VIA_OK)
        status = bridge->graphics->ops->resource_create(bridge->graphics, resource,
                                                        origin && origin->object ? origin : NULL);
    swap_levels(resource);
    return status == VIA_OK ? via_resource_allocate(bridge, resource) : status;
}

static via_status build_storage(via_bridge *bridge, via_resource_state *resource,
                                const via_origin *origin)
{
    const via_image_ops *image = bridge->compute->ops->image;
    if (!origin && resource->info.shape != VIA_SHAPE_BUFFER && image->prepare_to_zero)
        VIA_TRY(image->prepare_to_zero(bridge->compute));

    VIA_TRY(describe_levels(resource));
    if (origin && origin->memory && origin->memory->pointer) {
        resource->borrows_pointer = true;
        resource->levels->pointer = origin->memory->pointer;
    }
    if (origin && origin->import) {
        resource->borrows_pointer = true;
        VIA_TRY(origin->import(bridge->compute, origin->argument, resource));
    }

    if (bridge->peer)
        return build_on_peer(bridge, resource, origin);
    VIA_TRY(bridge->graphics->ops->resource_create(bridge->graphics, resource, origin));
    return via_ledger_is_staged(&bridge->ledger) ? via_staging_create(bridge, resource) : VIA_OK;
}

/* Makes a resource that the bridge does not know yet. The lock is not held. */
static via_status allocate(via_bridge *bridge, const via_resource_info *info,
                           const via_origin *origin, via_resource_state **allocated)
{
    via_resource_state *resource = VIA_ALLOCATE(1, sizeof *resource);
    if (!resource)
        return VIA_NO_MEMORY("a resource");
    VIA_FORMAT(resource->label, "%s", info->label);
    resource->info = *info;
    resource->info.label = resource->label;
    resource->adopted = origin != NULL;
    resource->borrowed = origin && origin->object;

    via_status status = via_os_handle_diagnose(build_storage(bridge, resource, origin));
    if (status == VIA_OK)
        *allocated = resource;
    else
        free_resource(bridge, resource);
    return status;
}

static via_status allocate_unlocked(via_bridge *bridge, const via_resource_info *info,
                                    const via_origin *origin, via_resource_state **resource)
{
    via_driver_calls_begin(bridge);
    via_status status = allocate(bridge, info, origin, resource);
    if (via_release_for_retry(bridge, status))
        status = allocate(bridge, info, origin, resource);
    via_driver_calls_end(bridge);
    return status;
}

static via_status admit(via_bridge *bridge, via_resource_state *resource)
{
    VIA_TRY(via_handles_add(&bridge->handles, VIA_KIND_RESOURCE, resource, &resource->handle.id));
    via_status status = VIA_OK;
    if (resource->adopted)
        via_ledger_adopt(&resource->entry,
                         resource->foreign.imported ? VIA_SIDE_COMPUTE : VIA_SIDE_GRAPHICS);
    else
        status = zero_contents(bridge, resource);
    if (status == VIA_OK) {
        bridge->counters.live_resources++;
        return VIA_OK;
    }

    /* Some of the zeroing may have been queued. */
    via_handles_remove(&bridge->handles, resource->handle.id);
    (void)via_stream_await(bridge, bridge->internal_stream);
    return status;
}

static via_status create(via_bridge *bridge, const via_resource_info *info,
                         const via_origin *origin, via_resource_state **created)
{
    VIA_TRY(via_graphics_check_thread(bridge->graphics));
    VIA_TRY(via_resources_collect(bridge));
    if ((info->usage & VIA_USAGE_SHARED) && !bridge->graphics->exports)
        return VIA_FAIL(VIA_ERROR_UNSUPPORTED, "VIA_USAGE_SHARED needs " VIA_EXPORTS_NEED);

    via_resource_state *resource = NULL;
    VIA_TRY(allocate_unlocked(bridge, info, origin, &resource));
    via_status status = admit(bridge, resource);
    if (status == VIA_OK)
        *created = resource;
    else
        discard(bridge, resource);
    return status;
}

via_status via_resource_create(via_bridge *bridge, const via_resource_info *info,
                               const via_origin *origin, via_resource_state **created)
{
    via_status status = create(bridge, info, origin, created);
    if (status != VIA_OK)
        return VIA_FAIL(status, "cannot create '%s': %s", info->label, via_error_message());
    return VIA_OK;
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
    discard(bridge, successor);
}

void via_resource_retire(via_bridge *bridge, via_resource_state *resource)
{
    via_handles_remove(&bridge->handles, resource->handle.id);
    if (bridge->graphics->ops->resource_retire)
        bridge->graphics->ops->resource_retire(resource);
    via_deferred_add(bridge, resource);
    bridge->counters.live_resources--;
}

static void release_all(via_bridge *bridge, via_deferral *list)
{
    for (via_deferral *next; list; list = next) {
        next = list->next;
        release_resource(bridge, via_deferred_resource(list));
    }
}

via_status via_resources_collect(via_bridge *bridge)
{
    via_deferral *finished = NULL;
    via_status status = VIA_OK;
    if (bridge->deferred.heaps && via_graphics_check_thread(bridge->graphics) == VIA_OK)
        status = via_deferred_take(bridge, false, &finished);

    if (finished) {
        via_driver_calls_begin(bridge);
        release_all(bridge, finished);
        via_driver_calls_end(bridge);
    }
    via_release_excess(bridge);
    return status;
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

    via_deferral *all = NULL;
    (void)via_deferred_take(bridge, true, &all);
    release_all(bridge, all);
}
