/* The public ring calls: the ring ledger's choices, carried out through map and unmap. */
#include "interop/image.h"
#include "interop/map.h"
#include "interop/refusal.h"
#include "interop/ring_ledger.h"
#include "interop/timelines.h"
#include "support/descriptor.h"
#include "support/text.h"

#include <stdlib.h>

#define DEFAULT_IN_ORDER_SLOTS 3
#define DEFAULT_LATEST_SLOTS 4
#define FEWEST_LATEST_SLOTS 3

typedef struct ring_state {
    via_ring_ledger ledger;
    bool blocking;
    char label[VIA_LABEL_SIZE];
} ring_state;

/* A request for a slot. It holds the handle because a blocked call may outlive the ring. */
typedef struct slot_request {
    via_ring handle;
    ring_state *ring;
    uint32_t slot;
} slot_request;

static via_status find_ring(via_bridge *bridge, via_ring handle, ring_state **ring)
{
    void *object = NULL;
    VIA_TRY(via_handles_find(&bridge->handles, VIA_KIND_RING, handle.id, &object));
    *ring = object;
    return VIA_OK;
}

static via_record *slot_record(const ring_state *ring, uint32_t slot)
{
    return (via_record *)ring->ledger.entries[slot];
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

/* After a failure, the ring's ledger holds the slots that were made. */
static via_status create_slots(via_bridge *bridge, const via_ring_desc *desc, ring_state *ring)
{
    via_entry *entries[VIA_MAX_RING_SLOTS] = {0};
    via_status status = VIA_OK;
    uint32_t made = 0;

    for (; made < desc->slot_count; made++) {
        via_record *record = NULL;
        status = desc->image ? via_record_create_image(bridge, desc->image, &record)
                             : via_record_create_buffer(bridge, desc->buffer, &record);
        if (status != VIA_OK)
            break;
        VIA_FORMAT(ring->label, "%s", record->label);
        VIA_APPEND(record->label, "[%u]", made);
        entries[made] = &record->entry;
    }

    via_ring_ledger_init(&ring->ledger, desc->mode, entries, made);
    return status;
}

static void free_ring(via_bridge *bridge, ring_state *ring)
{
    for (uint32_t slot = 0; slot < ring->ledger.slot_count; slot++)
        via_record_retire(bridge, slot_record(ring, slot));
    free(ring);
}

static via_status ring_create(via_bridge *bridge, const via_ring_desc *desc, via_ring *handle)
{
    VIA_REQUIRE(handle);
    via_ring_desc checked;
    VIA_TRY(read_desc(desc, &checked));

    ring_state *ring = calloc(1, sizeof *ring);
    if (!ring)
        return VIA_NO_MEMORY("a ring");
    ring->blocking = checked.flags & VIA_RING_BLOCKING;

    via_status status = create_slots(bridge, &checked, ring);
    if (status == VIA_OK)
        status = via_handles_add(&bridge->handles, VIA_KIND_RING, ring, &handle->id);
    if (status != VIA_OK)
        free_ring(bridge, ring);
    return status;
}

via_status via_ring_create(via_bridge *bridge, const via_ring_desc *desc, via_ring *ring)
{
    VIA_TRY(via_bridge_enter(bridge));
    return via_bridge_leave(bridge, ring_create(bridge, desc, ring));
}

static via_status ring_destroy(via_bridge *bridge, via_ring handle)
{
    ring_state *ring = NULL;
    VIA_TRY(find_ring(bridge, handle, &ring));

    for (uint32_t slot = 0; slot < ring->ledger.slot_count; slot++) {
        via_status status = via_ledger_check_destroy(ring->ledger.entries[slot], true);
        if (status != VIA_OK)
            return via_refuse(status, "destroy the ring of", ring->ledger.entries[slot]);
    }

    via_handles_remove(&bridge->handles, handle.id);
    free_ring(bridge, ring);
    return via_records_collect(bridge);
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
    ring_state *ring = NULL;
    VIA_TRY(find_ring(bridge, handle, &ring));
    if (index >= ring->ledger.slot_count)
        return VIA_FAIL(VIA_ERROR_INVALID_ARGUMENT, "the ring '%s' has %u slots, so no slot %u",
                        ring->label, ring->ledger.slot_count, index);

    *resource = slot_record(ring, index)->handle;
    return VIA_OK;
}

via_status via_ring_get_resource(via_bridge *bridge, via_ring ring, uint32_t index,
                                 via_resource *resource)
{
    VIA_TRY(via_bridge_enter(bridge));
    return via_bridge_leave(bridge, get_resource(bridge, ring, index, resource));
}

/* A latest-wins ring chooses by what has finished, so the ledger is brought up to date first. */
static via_status start_request(via_bridge *bridge, slot_request *request)
{
    VIA_TRY(find_ring(bridge, request->handle, &request->ring));
    const via_ring_ledger *ledger = &request->ring->ledger;

    for (uint32_t slot = 0; ledger->mode == VIA_RING_LATEST && slot < ledger->slot_count; slot++) {
        bool reached = false;
        VIA_TRY(via_timelines_query(bridge, ledger->entries[slot]->last, &reached));
    }
    return VIA_OK;
}

static via_status slot_is_free(via_bridge *bridge, void *argument, bool *met)
{
    slot_request *request = argument;
    VIA_TRY(start_request(bridge, request));

    ring_state *ring = request->ring;
    via_status status = via_ring_ledger_plan_map(&ring->ledger, &bridge->ledger, &request->slot);
    *met = status == VIA_OK;
    if (*met || (status == VIA_ERROR_RING_FULL && ring->blocking))
        return VIA_OK;
    return via_refuse_ring(status, "map", ring->label);
}

static via_status frame_is_taken(via_bridge *bridge, void *argument, bool *met)
{
    slot_request *request = argument;
    VIA_TRY(start_request(bridge, request));

    ring_state *ring = request->ring;
    via_status status = via_ring_ledger_take(&ring->ledger, &bridge->ledger, &request->slot);
    *met = status == VIA_OK;
    if (*met || (status == VIA_ERROR_RING_EMPTY && ring->blocking))
        return VIA_OK;
    return via_refuse_ring(status, "take from", ring->label);
}

static via_status await_slot(via_bridge *bridge, via_condition condition, slot_request *request,
                             const char *awaited)
{
    via_status status = via_bridge_poll(bridge, condition, request);
    if (status != VIA_ERROR_TIMEOUT)
        return status;
    return VIA_FAIL(status, "waited %u ms for %s of the ring '%s'", bridge->info.timeout_ms,
                    awaited, request->ring->label);
}

static void batch_slot(via_bridge *bridge, const ring_state *ring, uint32_t slot)
{
    bridge->batch.count = 1;
    bridge->batch.by_ring = true;
    bridge->batch.entries[0] = ring->ledger.entries[slot];
    bridge->batch.intents[0] = VIA_DISCARD;
}

static via_ring_slot describe_slot(const slot_request *request, uint64_t frame)
{
    return (via_ring_slot){
        .resource = slot_record(request->ring, request->slot)->handle,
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
    return via_bridge_leave(bridge, ring_map(bridge, ring, stream, mapping, slot));
}

static via_status ring_unmap(via_bridge *bridge, via_ring handle, via_stream stream)
{
    ring_state *ring = NULL;
    VIA_TRY(find_ring(bridge, handle, &ring));

    uint32_t slot = 0;
    via_status status = via_ring_ledger_plan_unmap(&ring->ledger, &slot);
    if (status != VIA_OK)
        return via_refuse_ring(status, "unmap", ring->label);

    batch_slot(bridge, ring, slot);
    VIA_TRY(via_unmap_batch(bridge, stream));
    via_ring_ledger_unmap(&ring->ledger);
    return VIA_OK;
}

via_status via_ring_unmap(via_bridge *bridge, via_ring ring, via_stream stream)
{
    VIA_TRY(via_bridge_enter(bridge));
    return via_bridge_leave(bridge, ring_unmap(bridge, ring, stream));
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
    ring_state *ring = NULL;
    VIA_TRY(find_ring(bridge, handle, &ring));

    via_status status = via_ring_ledger_release(&ring->ledger);
    return status == VIA_OK ? VIA_OK : via_refuse_ring(status, "release a slot of", ring->label);
}

via_status via_ring_release(via_bridge *bridge, via_ring ring)
{
    VIA_TRY(via_bridge_enter(bridge));
    return via_bridge_leave(bridge, ring_release(bridge, ring));
}
