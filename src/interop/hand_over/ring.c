/* The public ring calls: the ring ledger's choices, carried out through map and unmap. */
#include "interop/hand_over/ring.h"

#include "base/descriptor.h"
#include "base/text.h"
#include "interop/bridge/refusal.h"
#include "interop/bridge/timelines.h"
#include "interop/hand_over/map.h"
#include "interop/hand_over/trace.h"
#include "interop/resources/image.h"
#include "os/wake_up.h"

#include <stdlib.h>

#define DEFAULT_IN_ORDER_SLOTS 3
#define DEFAULT_LATEST_SLOTS 4
#define FEWEST_LATEST_SLOTS 3

/* A request for a slot. It holds the handle because a blocked call may outlive the ring. */
typedef struct slot_request {
    via_ring handle;
    via_ring_state *ring;
    uint32_t slot;
} slot_request;

via_status via_ring_find(via_bridge *bridge, via_ring handle, via_ring_state **ring)
{
    void *object = NULL;
    VIA_TRY(via_handles_find(&bridge->handles, VIA_KIND_RING, handle.id, &object));
    *ring = object;
    return VIA_OK;
}

static via_resource_state *slot_resource(const via_ring_state *ring, uint32_t slot)
{
    return (via_resource_state *)ring->ledger.entries[slot];
}

static via_status read_desc(const via_ring_desc *desc, via_ring_desc *ring)
{
    VIA_REQUIRE(desc);
    VIA_TRY(VIA_READ_DESC(via_ring_desc, ring, desc));
    if (!ring->buffer == !ring->image)
        return VIA_FAIL(VIA_ERROR_INVALID_ARGUMENT,
                        "via_ring_desc needs either `buffer` or `image` for its slots");
    if ((unsigned)ring->mode > VIA_RING_LATEST || (ring->flags & ~(uint32_t)VIA_RING_BLOCKING))
        return VIA_FAIL(VIA_ERROR_INVALID_ARGUMENT, "via_ring_desc has an unknown mode or flag");

    bool latest = ring->mode == VIA_RING_LATEST;
    uint32_t fewest = latest ? FEWEST_LATEST_SLOTS : 1;
    if (ring->slot_count == 0)
        ring->slot_count = latest ? DEFAULT_LATEST_SLOTS : DEFAULT_IN_ORDER_SLOTS;
    if (ring->slot_count < fewest || ring->slot_count > VIA_MAX_RING_SLOTS)
        return VIA_FAIL(VIA_ERROR_INVALID_ARGUMENT, "this ring needs %u to %d slots, not %u",
                        fewest, VIA_MAX_RING_SLOTS, ring->slot_count);
    return VIA_OK;
}

static void destroy(via_bridge *bridge, via_child_object *base)
{
    via_ring_state *ring = (via_ring_state *)base;
    for (uint32_t slot = 0; slot < ring->ledger.slot_count; slot++)
        via_resource_retire(bridge, slot_resource(ring, slot));
    free(ring);
}

static void retire_resources(via_bridge *bridge, via_resource_state **slots, uint32_t count)
{
    for (uint32_t slot = 0; slot < count; slot++)
        via_resource_retire(bridge, slots[slot]);
}

via_status via_ring_assemble(via_bridge *bridge, const via_ring_desc *desc,
                             via_resource_state **slots, via_ring *handle)
{
    via_ring_state *ring = malloc(sizeof *ring);
    if (!ring) {
        retire_resources(bridge, slots, desc->slot_count);
        return VIA_NO_MEMORY("a ring");
    }
    *ring = (via_ring_state){.base.destroy = destroy, .blocking = desc->flags & VIA_RING_BLOCKING};

    via_entry *entries[VIA_MAX_RING_SLOTS] = {0};
    for (uint32_t slot = 0; slot < desc->slot_count; slot++) {
        VIA_FORMAT(ring->label, "%s", slots[slot]->label);
        VIA_APPEND(slots[slot]->label, "[%u]", slot);
        entries[slot] = &slots[slot]->entry;
    }
    via_ring_ledger_init(&ring->ledger, desc->mode, entries, desc->slot_count);
    return via_child_add(bridge, VIA_KIND_RING, &ring->base, &handle->id);
}

static via_status ring_create(via_bridge *bridge, const via_ring_desc *theirs, via_ring *handle)
{
    VIA_REQUIRE_AS(handle, "ring");
    via_ring_desc desc;
    VIA_TRY(read_desc(theirs, &desc));

    via_resource_state *slots[VIA_MAX_RING_SLOTS] = {0};
    for (uint32_t slot = 0; slot < desc.slot_count; slot++) {
        via_status status = desc.image
                                ? via_resource_create_image(bridge, desc.image, &slots[slot])
                                : via_resource_create_buffer(bridge, desc.buffer, &slots[slot]);
        if (status != VIA_OK) {
            retire_resources(bridge, slots, slot);
            return status;
        }
    }
    return via_ring_assemble(bridge, &desc, slots, handle);
}

via_status via_ring_create(via_bridge *bridge, const via_ring_desc *desc, via_ring *ring)
{
    VIA_TRY(via_bridge_enter(bridge));
    return via_bridge_leave(bridge, ring_create(bridge, desc, ring));
}

static via_status ring_destroy(via_bridge *bridge, via_ring handle)
{
    via_ring_state *ring = NULL;
    VIA_TRY(via_ring_find(bridge, handle, &ring));

    for (uint32_t slot = 0; slot < ring->ledger.slot_count; slot++) {
        via_status status = via_ledger_check_destroy(ring->ledger.entries[slot], true);
        if (status != VIA_OK)
            return via_refuse(status, "destroy the ring of", ring->ledger.entries[slot]);
    }

    via_handles_remove(&bridge->handles, handle.id);
    via_wake_up_signal(ring->wake_up);
    destroy(bridge, &ring->base);
    return via_resources_collect(bridge);
}

via_status via_ring_destroy(via_bridge *bridge, via_ring ring)
{
    if (ring.id == 0)
        return VIA_OK;
    VIA_TRY(via_bridge_enter(bridge));
    return via_bridge_leave(bridge, ring_destroy(bridge, ring));
}

static via_status get_resource(via_bridge *bridge, via_ring handle, uint32_t index,
                               via_resource *resource)
{
    VIA_REQUIRE(resource);
    via_ring_state *ring = NULL;
    VIA_TRY(via_ring_find(bridge, handle, &ring));
    if (index >= ring->ledger.slot_count)
        return VIA_FAIL(VIA_ERROR_INVALID_ARGUMENT, "the ring '%s' has %u slots, so no slot %u",
                        ring->label, ring->ledger.slot_count, index);

    *resource = slot_resource(ring, index)->handle;
    return VIA_OK;
}

via_status via_ring_get_resource(via_bridge *bridge, via_ring ring, uint32_t index,
                                 via_resource *resource)
{
    VIA_TRY(via_bridge_enter(bridge));
    return via_bridge_leave(bridge, get_resource(bridge, ring, index, resource));
}

via_status via_ring_observe(via_bridge *bridge, const via_ring_state *ring)
{
    for (uint32_t slot = 0; slot < ring->ledger.slot_count; slot++)
        VIA_TRY(via_timelines_query(bridge, ring->ledger.entries[slot]->last, &(bool){false}));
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
    via_status status = via_ring_ledger_plan_map(&ring->ledger, &bridge->ledger, &request->slot);
    return check_request(ring, status == VIA_OK ? ring->link_status : status, "map", met);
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
    bridge->batch.entries[0] = ring->ledger.entries[slot];
    bridge->batch.intents[0] = VIA_DISCARD;
}

static via_ring_slot describe_slot(const slot_request *request, uint64_t frame)
{
    return (via_ring_slot){
        .resource = slot_resource(request->ring, request->slot)->handle,
        .frame = frame,
        .index = request->slot,
    };
}

static via_status ring_map(via_bridge *bridge, via_ring handle, via_stream stream,
                           via_mapping *mapping, via_ring_slot *slot)
{
    VIA_REQUIRE(mapping);
    slot_request request = {.handle = handle};
    VIA_TRY(await_slot(bridge, slot_is_free, &request, "the consumer to release a slot"));

    batch_slot(bridge, request.ring, request.slot);
    VIA_TRY(via_map_batch(bridge, stream, mapping));
    via_ring_ledger_map(&request.ring->ledger, request.slot);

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

    uint32_t slot = 0;
    via_status status = via_ring_ledger_plan_unmap(&ring->ledger, &slot);
    if (status != VIA_OK)
        return via_refuse_ring(status, "unmap", ring->label);

    batch_slot(bridge, ring, slot);
    VIA_TRY(via_unmap_batch(bridge, stream));
    (publish ? via_ring_ledger_unmap : via_ring_ledger_cancel)(&ring->ledger);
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
