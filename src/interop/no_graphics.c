#include "interop/no_graphics.h"

#include "base/text.h"
#include "interop/memory/host.h"
#include "interop/resources/private_memory.h"

typedef struct no_graphics {
    via_graphics_side base;
    via_bridge *bridge;
} no_graphics;

static via_status image_check(via_graphics_side *side, const via_resource_info *info)
{
    (void)side;
    (void)info;
    return VIA_OK;
}

static via_status resource_create(via_graphics_side *side, via_resource_state *resource,
                                  const via_origin *origin)
{
    (void)origin;
    resource->storage = side; /* resource_destroy runs only if this is not NULL */
    return via_resource_allocate(((no_graphics *)side)->bridge, resource);
}

static void resource_destroy(via_graphics_side *side, via_resource_state *resource)
{
    via_resource_deallocate(((no_graphics *)side)->bridge, resource);
}

static via_status abandon(via_graphics_side *side, const via_ledger *ledger)
{
    (void)side;
    (void)ledger;
    return VIA_OK;
}

static void destroy(via_graphics_side *side)
{
    via_free(side);
}

via_status via_no_graphics_create(via_bridge *bridge)
{
    static const via_graphics_ops ops = {
        .destroy = destroy,
        .image_check = image_check,
        .resource_create = resource_create,
        .resource_destroy = resource_destroy,
        .abandon = abandon,
    };
    no_graphics *side = VIA_ALLOCATE(1, sizeof *side);
    if (!side)
        return VIA_NO_MEMORY("a bridge");

    *side = (no_graphics){.base.ops = &ops, .bridge = bridge};
    VIA_FORMAT(side->base.name, "no device");
    bridge->graphics = &side->base;
    return VIA_OK;
}
