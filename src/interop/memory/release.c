#include "interop/memory/release.h"

#include "interop/memory/host.h"

typedef struct postponed {
    via_pool_item item;
    via_compute_objects objects;
    via_resource_info image;
    via_mapping levels[];
} postponed;

void via_driver_calls_begin(via_bridge *bridge)
{
    if (!bridge->graphics->switches_context)
        via_bridge_unlock(bridge);
}

void via_driver_calls_end(via_bridge *bridge)
{
    if (!bridge->graphics->switches_context)
        via_bridge_lock(bridge);
}

static void release(via_compute_side *compute, const via_compute_objects *objects)
{
    if (objects->image)
        compute->ops->image->destroy(compute, objects->image, objects->levels, true);
    if (objects->buffer)
        compute->ops->memory_destroy(compute, objects->buffer);
    if (objects->imported)
        compute->ops->import->memory_destroy(compute, objects->imported);
}

static void release_postponed(via_pool_item *item)
{
    release(item->owner, &((postponed *)item)->objects);
    via_free(item);
}

void via_release_later(via_bridge *bridge, via_compute_objects objects)
{
    size_t levels_size = objects.image ? via_mapping_count(objects.image) * sizeof(via_mapping) : 0;
    via_compute_side *side = objects.is_private ? bridge->compute : via_bridge_importer(bridge);
    bool waits = !via_bridge_has(bridge, VIA_CAPABILITY_HOST_MEMORY);
    postponed *later = waits ? VIA_ALLOCATE(1, sizeof *later + levels_size) : NULL;
    if (!later) {
        release(side, &objects);
        return;
    }

    later->item =
        (via_pool_item){.destroy = release_postponed, .owner = side, .size = objects.size};
    later->objects = objects;
    if (objects.image) {
        later->image = *objects.image;
        later->image.label = "";
        later->objects.image = &later->image;
        later->objects.levels = memcpy(later->levels, objects.levels, levels_size);
    }
    via_pool_postpone(&bridge->pool, &later->item);
}

/* Going down to half the limit makes one wait do for many frees. */
void via_release_excess(via_bridge *bridge)
{
    via_pool_usage usage = via_pool_get_usage(&bridge->pool);
    if (usage.idle_bytes <= usage.limit || via_graphics_check_thread(bridge->graphics) != VIA_OK)
        return;

    via_driver_calls_begin(bridge);
    (void)via_pool_trim(&bridge->pool, usage.limit / 2);
    via_driver_calls_end(bridge);
}

bool via_release_for_retry(via_bridge *bridge, via_status status)
{
    if (status != VIA_ERROR_OUT_OF_MEMORY && status != VIA_ERROR_LIMIT)
        return false;

    via_message_push(&(via_saved_message){0});
    via_driver_calls_end(bridge);
    bool may_free = via_graphics_check_thread(bridge->graphics) == VIA_OK;
    via_driver_calls_begin(bridge);
    via_message_pop();
    return may_free && via_pool_trim(&bridge->pool, 0);
}
