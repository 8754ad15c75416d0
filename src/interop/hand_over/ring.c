/* The producer's and the consumer's calls: the ring ledger's choices, carried out. */
#include "interop/hand_over/ring.h"

#include "interop/bridge/refusal.h"
#include "interop/bridge/timelines.h"
#include "interop/hand_over/map.h"
#include "interop/hand_over/trace.h"
#include "os/wake_up.h"

/* A request for a slot. It holds the handle because a blocked call may outlive the ring. */
typedef struct slot_request {
    via_ring handle;
    via_ring_state *ring;
    uint32_t slot;
} slot_request;

via_status via_ring_observe(via_bridge *bridge, const via_ring_state *ring)
{
    for (uint32_t i = 0; i < ring->ledger.slot_count * ring->ledger.member_count; i++)
        VIA_TRY(via_timelines_query_entry(bridge, ring->ledger.entries[i], &(bool){false}));
    return VIA_OK;
}

/* A latest-wins ring chooses by what has finished, so the ledger is brought up to date first. */
static via_status start_request(via_bridge *bridge, slot_request *request)
{
    VIA_TRY(via_ring_find(bridge, request->handle, &request->ring));
    return request->ring->ledger.mode == VIA_RING_LATEST ? via_ring_observe(bridge, request->ring)
                                                         : VIA_OK;
}

static via_status check_request(const via_ring_state *ring, via_status status, const char *verb,
                                bool *met)
{
    bool temporary = status == VIA_ERROR_RING_FULL || status == VIA_ERROR_RING_EMPTY;
    if (temporary && ring->link_status != VIA_OK)
        return via_refuse_ring(ring->link_status, verb, ring->label);

    *met = status == VIA_OK;
    return *met || (temporary && ring->blocking) ? VIA_OK
                                                 : via_refuse_ring(status, verb, ring->label);
}

/* A latest-wins ring always has a free slot, so the link's status is checked even when one is
 * found. Otherwise its producer would never learn that the consumer has gone. */
static via_status slot_is_free(via_bridge *bridge, void *argument, bool *met)
{
    slot_request *request = argument;
    VIA_TRY(start_request(bridge, request));

    via_ring_state *ring = request->ring;
    via_status status = via_ring_ledger_plan_write(&ring->ledger, &bridge->ledger, &request->slot);
    if (status == VIA_ERROR_ALREADY_TAKEN)
        return VIA_FAIL(status,
                        "cannot write to the ring '%s': a slot is acquired, and the producer "
                        "holds one at a time; call via_ring_publish or via_ring_abandon first",
                        ring->label);
    return check_request(ring, status == VIA_OK ? ring->link_status : status, "write to", met);
}

/* A consumer whose producer is gone gets the frames that had arrived, but none twice. */
static via_status frame_is_taken(via_bridge *bridge, void *argument, bool *met)
{
    slot_request *request = argument;
    VIA_TRY(start_request(bridge, request));

    via_ring_ledger *ledger = &request->ring->ledger;
    bool ended = request->ring->link_status != VIA_OK && ledger->only_consumes && !ledger->taken &&
                 ledger->released >= ledger->published;
    via_status status = ended ? VIA_ERROR_RING_EMPTY
                              : via_ring_ledger_take(ledger, &bridge->ledger, &request->slot);
    return check_request(request->ring, status, "take from", met);
}

static via_status await_slot(via_bridge *bridge, via_poll_condition condition,
                             slot_request *request, const char *awaited)
{
    via_status status = via_bridge_poll(bridge, condition, request);
    if (status != VIA_ERROR_TIMEOUT)
        return status;
    return VIA_FAIL(status, "waited %u ms for %s of the ring '%s'", bridge->info.timeout_ms,
                    awaited, request->ring->label);
}

static void batch_slot(via_bridge *bridge, const via_ring_state *ring, uint32_t slot)
{
    bridge->batch.count = 1;
    bridge->batch.by_ring = true;
    bridge->batch.host_waits = ring->ledger.mode == VIA_RING_LATEST;
    bridge->batch.entries[0] = via_ring_entry(&ring->ledger, slot, 0);
    bridge->batch.intents[0] = VIA_DISCARD;
}

static via_ring_slot describe_slot(const slot_request *request, uint64_t frame)
{
    uint32_t member_count = request->ring->ledger.member_count;
    const via_resource *members = &request->ring->handles[(size_t)request->slot * member_count];
    return (via_ring_slot){
        .resource = members[0],
        .frame = frame,
        .index = request->slot,
        .member_count = member_count,
        .members = members,
    };
}

static via_status ring_map(via_bridge *bridge, via_ring handle, via_stream stream,
                           via_mapping *mapping, via_ring_slot *slot)
{
    VIA_REQUIRE(mapping);
    VIA_TRY(via_timelines_throttle_stream(bridge, stream));
    slot_request request = {.handle = handle};
    VIA_TRY(via_ring_find(bridge, handle, &request.ring));
    if (request.ring->ledger.member_count != 1)
        return VIA_FAIL(VIA_ERROR_INVALID_ARGUMENT,
                        "a slot of the ring '%s' has %u members, but via_ring_map maps one; call "
                        "via_ring_acquire, and then via_map",
                        request.ring->label, request.ring->ledger.member_count);
    VIA_TRY(await_slot(bridge, slot_is_free, &request, "the consumer to release a slot"));

    batch_slot(bridge, request.ring, request.slot);
    VIA_TRY(via_map_batch(bridge, stream, mapping));
    via_ring_ledger_start_write(&request.ring->ledger, request.slot, false);

    if (slot)
        *slot = describe_slot(&request, request.ring->ledger.published + 1);
    return VIA_OK;
}

via_status via_ring_map(via_bridge *bridge, via_ring ring, via_stream stream, via_mapping *mapping,
                        via_ring_slot *slot)
{
    VIA_TRY(via_bridge_enter(bridge));
    via_trace_begin(__func__);
    return via_bridge_leave(bridge, via_trace_end(ring_map(bridge, ring, stream, mapping, slot)));
}

static via_status ring_unmap(via_bridge *bridge, via_ring handle, via_stream stream, bool publish)
{
    via_ring_state *ring = NULL;
    VIA_TRY(via_ring_find(bridge, handle, &ring));

    via_status status = via_ring_ledger_check_end_write(&ring->ledger, false);
    if (status != VIA_OK)
        return via_refuse_ring(status, "unmap", ring->label);

    batch_slot(bridge, ring, ring->ledger.writing);
    VIA_TRY(via_unmap_batch(bridge, stream));
    via_ring_ledger_end_write(&ring->ledger, publish);
    via_wake_up_signal(ring->wake_up);
    return VIA_OK;
}

via_status via_ring_unmap(via_bridge *bridge, via_ring ring, via_stream stream)
{
    VIA_TRY(via_bridge_enter(bridge));
    via_trace_begin(__func__);
    return via_bridge_leave(bridge, via_trace_end(ring_unmap(bridge, ring, stream, true)));
}

via_status via_ring_cancel(via_bridge *bridge, via_ring ring, via_stream stream)
{
    VIA_TRY(via_bridge_enter(bridge));
    return via_bridge_leave(bridge, ring_unmap(bridge, ring, stream, false));
}

static via_status ring_acquire(via_bridge *bridge, via_ring handle, via_ring_slot *slot)
{
    VIA_REQUIRE(slot);
    slot_request request = {.handle = handle};
    VIA_TRY(await_slot(bridge, slot_is_free, &request, "the consumer to release a slot"));

    via_ring_ledger_start_write(&request.ring->ledger, request.slot, true);
    *slot = describe_slot(&request, request.ring->ledger.published + 1);
    return VIA_OK;
}

via_status via_ring_acquire(via_bridge *bridge, via_ring ring, via_ring_slot *slot)
{
    VIA_TRY(via_bridge_enter(bridge));
    return via_bridge_leave(bridge, ring_acquire(bridge, ring, slot));
}

static via_status ring_give_back(via_bridge *bridge, via_ring handle, bool publish)
{
    via_ring_state *ring = NULL;
    VIA_TRY(via_ring_find(bridge, handle, &ring));

    const char *verb = publish ? "publish a frame of" : "abandon a frame of";
    via_status status = via_ring_ledger_check_end_write(&ring->ledger, true);
    if (status == VIA_ERROR_NOT_TAKEN)
        return VIA_FAIL(status,
                        "cannot %s the ring '%s': no slot is acquired; call via_ring_acquire first",
                        verb, ring->label);
    if (status != VIA_OK)
        return via_refuse_ring(status, verb, ring->label);

    via_ring_ledger_end_write(&ring->ledger, publish);
    via_wake_up_signal(ring->wake_up);
    return VIA_OK;
}

via_status via_ring_publish(via_bridge *bridge, via_ring ring)
{
    VIA_TRY(via_bridge_enter(bridge));
    return via_bridge_leave(bridge, ring_give_back(bridge, ring, true));
}

via_status via_ring_abandon(via_bridge *bridge, via_ring ring)
{
    VIA_TRY(via_bridge_enter(bridge));
    return via_bridge_leave(bridge, ring_give_back(bridge, ring, false));
}

static via_status ring_take(via_bridge *bridge, via_ring handle, via_ring_slot *slot)
{
    VIA_REQUIRE(slot);
    slot_request request = {.handle = handle};
    VIA_TRY(await_slot(bridge, frame_is_taken, &request, "the producer's next frame"));

    *slot = describe_slot(&request, request.ring->ledger.frames[request.slot]);
    return VIA_OK;
}

via_status via_ring_take(via_bridge *bridge, via_ring ring, via_ring_slot *slot)
{
    VIA_TRY(via_bridge_enter(bridge));
    return via_bridge_leave(bridge, ring_take(bridge, ring, slot));
}

static via_status ring_release(via_bridge *bridge, via_ring handle)
{
    via_ring_state *ring = NULL;
    VIA_TRY(via_ring_find(bridge, handle, &ring));

    via_status status = via_ring_ledger_release(&ring->ledger);
    via_wake_up_signal(ring->wake_up);
    return status == VIA_OK ? VIA_OK : via_refuse_ring(status, "release a slot of", ring->label);
}

via_status via_ring_release(via_bridge *bridge, via_ring ring)
{
    VIA_TRY(via_bridge_enter(bridge));
    return via_bridge_leave(bridge, ring_release(bridge, ring));
}
