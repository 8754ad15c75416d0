/* The public calls that hand resources to OpenGL and take them back. */
#include "gl/side.h"
#include "interop/bridge/timelines.h"
#include "interop/hand_over/trace.h"

static const via_gl_ops *ops_of(const via_gl_side *side)
{
    return (const via_gl_ops *)side->base.ops;
}

/* To the ledger, each context is a queue. */
static uint64_t current_queue(const via_gl_side *side)
{
    return (uintptr_t)side->context.desc.get_current_context();
}

static via_status get_name(via_bridge *bridge, via_resource resource, uint32_t *name)
{
    VIA_REQUIRE(name);
    via_gl_side *side = NULL;
    via_resource_state *state = NULL;
    VIA_TRY(via_gl_side_of(bridge, false, &side));
    VIA_TRY(via_resource_find(bridge, resource, &state));
    *name = ((const via_gl_resource *)state->storage)->object.name;
    return VIA_OK;
}

via_status via_gl_get_name(via_bridge *bridge, via_resource resource, uint32_t *name)
{
    VIA_TRY(via_bridge_enter(bridge));
    return via_bridge_leave(bridge, get_name(bridge, resource, name));
}

static via_status begin(via_bridge *bridge, const via_access *accesses, uint32_t count,
                        via_gl_use *use)
{
    VIA_REQUIRE(use);
    via_gl_side *side = NULL;
    via_use *open = NULL;
    VIA_TRY(via_gl_side_of(bridge, true, &side));
    VIA_TRY(via_timelines_throttle_queue(bridge, current_queue(side)));
    VIA_TRY(via_batch_fill(bridge, accesses, count));
    VIA_TRY(via_use_begin(bridge, current_queue(side), &open));
    via_gl_follow_batch(side, &open->batch);

    via_status status = ops_of(side)->begin ? ops_of(side)->begin(side, open) : VIA_OK;
    if (status != VIA_OK) {
        via_use_cancel(bridge, open);
        return status;
    }
    use->id = open->id;
    side->switches_for_uses = side->switches;
    return VIA_OK;
}

via_status via_gl_begin(via_bridge *bridge, const via_access *accesses, uint32_t count,
                        via_gl_use *use)
{
    VIA_TRY(via_bridge_enter(bridge));
    via_trace_begin(__func__);
    return via_bridge_leave(bridge, via_trace_end(begin(bridge, accesses, count, use)));
}

static via_status end(via_bridge *bridge, via_gl_use use)
{
    via_gl_side *side = NULL;
    via_use *open = NULL;
    VIA_TRY(via_gl_side_of(bridge, true, &side));
    VIA_TRY(via_use_find(bridge, use.id, &open));
    if (open->plan.executor != current_queue(side))
        return VIA_FAIL(VIA_ERROR_WRONG_CONTEXT,
                        "a use ends in the OpenGL context that began it; make that current first");
    via_gl_flush_vertices(side);

    via_status status = ops_of(side)->end ? ops_of(side)->end(side, open) : VIA_OK;
    if (status == VIA_ERROR_TIMEOUT || status == VIA_ERROR_DEVICE_LOST)
        return status;
    VIA_TRY(via_gl_fence_batch(side, &open->batch));
    via_use_commit(bridge, open);
    return status;
}

via_status via_gl_end(via_bridge *bridge, via_gl_use use)
{
    VIA_TRY(via_bridge_enter(bridge));
    via_trace_begin(__func__);
    return via_bridge_leave(bridge, via_trace_end(end(bridge, use)));
}

via_status via_gl_forget_context(via_bridge *bridge)
{
    VIA_REQUIRE(bridge);
    via_gl_side *side = NULL;
    VIA_TRY(via_gl_side_of(bridge, false, &side));

    via_bridge_lock(bridge);
    side->context.handle = NULL;
    (void)via_error_set(VIA_ERROR_DEVICE_LOST, "its OpenGL context has been destroyed");
    via_bridge_lose(bridge);
    via_gl_side_restore_thread(&side->base);
    via_bridge_unlock(bridge);
    return VIA_OK;
}
