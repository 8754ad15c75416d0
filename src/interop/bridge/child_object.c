#include "interop/bridge/child_object.h"

#include "interop/bridge/readers.h"
#include "interop/bridge/timelines.h"

via_status via_child_add(via_bridge *bridge, via_kind kind, via_child_object *child, uint64_t *id)
{
    via_status status = via_handles_add(&bridge->handles, kind, child, id);
    if (status != VIA_OK)
        child->destroy(bridge, child);
    return status;
}

via_status via_child_follow(via_bridge *bridge, const via_child_object *child, via_stream stream)
{
    uint64_t executor = 0;
    via_plan plan;
    VIA_TRY(bridge->compute->ops->stream_identify(bridge->compute, stream, &executor));
    via_ledger_plan_follow(&bridge->ledger, &child->busy, executor, &plan);
    return via_timelines_order(bridge, &plan.waits, executor, stream);
}

/* Records a sync point on the stream, by unmapping an empty batch. */
via_status via_child_touch(via_bridge *bridge, via_child_object *child, via_stream stream)
{
    uint64_t executor = 0;
    via_plan plan;
    VIA_TRY(bridge->compute->ops->stream_identify(bridge->compute, stream, &executor));
    VIA_TRY(via_readers_reserve(&child->busy));
    bridge->batch.count = 0;
    VIA_TRY(via_timelines_plan(bridge, via_ledger_plan_unmap, executor, "unmap", &plan));
    VIA_TRY(via_timelines_order(bridge, &plan.waits, executor, stream));
    VIA_TRY(via_timelines_end(bridge, plan.end, false, stream));

    via_ledger_unmap(&bridge->ledger, &bridge->batch, &plan);
    via_ledger_add_reader(&bridge->ledger, &child->busy, plan.end);
    return VIA_OK;
}

static void destroy(via_bridge *bridge, via_child_object *child)
{
    via_readers_destroy(&child->busy);
    child->destroy(bridge, child);
}

static via_status destroy_when_idle(via_bridge *bridge, via_kind kind, uint64_t id)
{
    via_child_object *child = NULL;
    via_sync_list busy;
    do {
        busy.count = 0;
        VIA_TRY(via_handles_find(&bridge->handles, kind, id, (void **)&child));
        via_ledger_list_readers(&bridge->ledger, &child->busy, &busy);
        VIA_TRY(via_timelines_await_list(bridge, &busy));
    } while (busy.count != 0);
    via_handles_remove(&bridge->handles, id);

    if (child->stop) {
        via_bridge_unlock(bridge);
        child->stop(child);
        via_bridge_lock(bridge);
    }
    destroy(bridge, child);
    return VIA_OK;
}

via_status via_child_destroy(via_bridge *bridge, via_kind kind, uint64_t id)
{
    if (id == 0)
        return VIA_OK;
    VIA_TRY(via_bridge_enter(bridge));
    return via_bridge_leave(bridge, destroy_when_idle(bridge, kind, id));
}

static via_child_object *child_at(const via_bridge *bridge, uint32_t index)
{
    const via_handle_slot *slot = &bridge->handles.slots[index];
    return slot->kind > VIA_KIND_RESOURCE ? slot->object : NULL;
}

void via_children_stop(via_bridge *bridge)
{
    for (uint32_t i = 0; i < bridge->handles.count; i++) {
        via_child_object *child = child_at(bridge, i);
        if (child && child->stop)
            child->stop(child);
    }
}

void via_children_destroy(via_bridge *bridge)
{
    for (uint32_t i = 0; i < bridge->handles.count; i++) {
        via_child_object *child = child_at(bridge, i);
        if (!child)
            continue;
        bridge->handles.slots[i].kind = VIA_KIND_FREE;
        destroy(bridge, child);
    }
}
