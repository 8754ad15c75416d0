#include "interop/child_object.h"

#include "interop/hand_over/timelines.h"

via_status via_attachment_add(via_bridge *bridge, via_kind kind, via_attachment *attachment,
                              uint64_t *id)
{
    via_status status = via_handles_add(&bridge->handles, kind, attachment, id);
    if (status != VIA_OK)
        attachment->destroy(bridge, attachment);
    return status;
}

via_status via_attachment_follow(via_bridge *bridge, const via_attachment *attachment,
                                 via_stream stream)
{
    via_plan plan = {0};
    VIA_TRY(bridge->compute->ops->stream_identify(bridge->compute, stream, &plan.executor));
    via_ledger_plan_follow(&bridge->ledger, attachment->busy, &plan);
    return via_timelines_order(bridge, plan.waits, VIA_COMPUTE_TIMELINES, stream);
}

/* An unmap of nothing gives the stream's work a mark. */
via_status via_attachment_touch(via_bridge *bridge, via_attachment *attachment, via_stream stream)
{
    uint64_t executor = 0;
    via_plan plan;
    VIA_TRY(bridge->compute->ops->stream_identify(bridge->compute, stream, &executor));
    bridge->batch.count = 0;
    VIA_TRY(via_ledger_plan_unmap(&bridge->ledger, &bridge->batch, executor, &plan));
    VIA_TRY(via_timelines_order(bridge, plan.waits, VIA_TIMELINES, stream));
    VIA_TRY(via_timelines_end(bridge, plan.end, false, stream));

    via_ledger_unmap(&bridge->ledger, &bridge->batch, &plan);
    attachment->busy[plan.end.timeline] = plan.end.value;
    return VIA_OK;
}

static via_status destroy_when_idle(via_bridge *bridge, via_kind kind, uint64_t id)
{
    via_attachment *attachment = NULL;
    for (uint32_t timeline = 0; timeline < VIA_COMPUTE_TIMELINES; timeline++) {
        VIA_TRY(via_handles_find(&bridge->handles, kind, id, (void **)&attachment));
        VIA_TRY(via_timelines_await(bridge, (via_mark){timeline, attachment->busy[timeline]}));
    }
    VIA_TRY(via_handles_find(&bridge->handles, kind, id, (void **)&attachment));
    via_handles_remove(&bridge->handles, id);

    if (attachment->stop) {
        via_bridge_unlock(bridge);
        attachment->stop(attachment);
        via_bridge_lock(bridge);
    }
    attachment->destroy(bridge, attachment);
    return VIA_OK;
}

via_status via_attachment_destroy(via_bridge *bridge, via_kind kind, uint64_t id)
{
    if (id == 0)
        return VIA_OK;
    VIA_TRY(via_bridge_enter(bridge));
    return via_bridge_leave(bridge, destroy_when_idle(bridge, kind, id));
}

static via_attachment *attachment_at(const via_bridge *bridge, uint32_t index)
{
    const via_handle_slot *slot = &bridge->handles.slots[index];
    return slot->kind > VIA_KIND_RESOURCE ? slot->object : NULL;
}

void via_attachments_stop(via_bridge *bridge)
{
    for (uint32_t i = 0; i < bridge->handles.count; i++) {
        via_attachment *attachment = attachment_at(bridge, i);
        if (attachment && attachment->stop)
            attachment->stop(attachment);
    }
}

void via_attachments_destroy(via_bridge *bridge)
{
    for (uint32_t i = 0; i < bridge->handles.count; i++) {
        via_attachment *attachment = attachment_at(bridge, i);
        if (!attachment)
            continue;
        bridge->handles.slots[i].kind = VIA_KIND_FREE;
        attachment->destroy(bridge, attachment);
    }
}
