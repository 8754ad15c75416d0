#include "link/service.h"

#include "interop/bridge/timelines.h"
#include "link/link.h"
#include "os/clock.h"

#define BUSY_POLL_NS (100 * VIA_NS_PER_US) /* while work that is to be given is running */
#define STARVED_POLL_NS (5 * VIA_NS_PER_MS)
#define MESSAGES_PER_PASS 64
#define MOST_WAITING_OFFERS 32 /* each holds file descriptors */

#define OUT_OF_TURN()                                                                              \
    VIA_FAIL(VIA_ERROR_BAD_MESSAGE, "the other process sent a message out of turn")

static via_share *find_share(const via_link_state *link, const via_wire_message *message)
{
    bool ours = !(message->flags & VIA_WIRE_MINE);
    via_share *share = link->shares;
    while (share && (share->number != message->number || share->ours != ours))
        share = share->next;
    return share;
}

static via_status note_offer(via_link_state *link, const via_wire_message *message,
                             via_os_handle *memory)
{
    via_share *share = find_share(link, message);
    if (!share && message->slot == 0 && (message->flags & VIA_WIRE_MINE)) {
        VIA_TRY(via_share_add(link, &share));
        *share = (via_share){.number = message->number,
                             .is_ring = message->flags & VIA_WIRE_RING,
                             .slot_count = message->slot_count,
                             .offer = *message};
    }
    if (!share || share->handle != 0 || message->slot != share->offered ||
        message->slot_count != share->slot_count)
        return OUT_OF_TURN();

    share->memory[share->offered++] = *memory;
    *memory = VIA_NO_OS_HANDLE;
    return VIA_OK;
}

/* A message about an unknown share is ignored: it was sent before the other process learnt that
 * this one had destroyed the share. */
static via_status note_message(via_link_state *link, const via_wire_message *message,
                               via_os_handle *memory)
{
    if (message->type == VIA_WIRE_OFFER)
        return note_offer(link, message, memory);

    via_share *share = find_share(link, message);
    if (share && message->type == VIA_WIRE_DROP)
        share->dropped_there = true;
    if (!share || message->type == VIA_WIRE_DROP)
        return VIA_OK;

    if (message->slot >= share->slot_count || (share->arrived >> message->slot & 1))
        return OUT_OF_TURN();
    share->arrived |= 1U << message->slot;
    share->frames[message->slot] = message->frame;
    return VIA_OK;
}

static bool has_room(const via_link_state *link)
{
    uint32_t waiting = 0;
    for (const via_share *share = link->shares; share; share = share->next)
        waiting += share->handle == 0;
    return waiting < MOST_WAITING_OFFERS;
}

static via_status read_messages(via_link_state *link)
{
    bool more = true;
    for (int i = 0; more && i < MESSAGES_PER_PASS && has_room(link); i++) {
        via_wire_message message;
        via_os_handle memory;
        VIA_TRY(via_wire_receive(link->ipc, &message, &memory, &more));
        via_status status = more ? note_message(link, &message, &memory) : VIA_OK;
        via_os_handle_close(&memory);
        VIA_TRY(status);
    }
    return VIA_OK;
}

static via_status notify(const via_link_state *link, const via_share *share,
                         via_wire_message message, bool *sent)
{
    message.flags = share->ours ? VIA_WIRE_MINE : 0;
    message.number = share->number;
    return via_wire_send(link->ipc, message, VIA_NO_OS_HANDLE, sent);
}

static via_status serve_resource(via_link_state *link, via_share *share,
                                 via_resource_state *resource_state, bool *busy)
{
    if (share->arrived && (share->leaving || !via_ledger_receive(&resource_state->entry)))
        return OUT_OF_TURN();
    share->arrived = 0;

    bool done = false;
    if (share->leaving)
        VIA_TRY(via_timelines_query_entry(link->bridge, &resource_state->entry, &done));
    if (done)
        VIA_TRY(notify(link, share, (via_wire_message){.type = VIA_WIRE_GIVE}, &done));
    share->leaving &= !done;
    *busy |= share->leaving;
    return VIA_OK;
}

static via_status serve_ring(via_link_state *link, via_share *share, via_ring_state *ring,
                             bool *busy)
{
    via_ring_ledger *ledger = &ring->ledger;
    for (uint32_t slot = 0; slot < share->slot_count; slot++) {
        if ((share->arrived >> slot & 1) &&
            !via_ring_ledger_receive(ledger, slot, share->frames[slot]))
            return OUT_OF_TURN();
    }
    share->arrived = 0;
    if (share->dropped_there) {
        ring->link_status = VIA_ERROR_PEER_GONE;
        return VIA_OK;
    }

    VIA_TRY(via_ring_observe(link->bridge, ring));
    bool sent = true;
    for (uint32_t slot; sent && (slot = via_ring_ledger_plan_give(ledger, &link->bridge->ledger,
                                                                  busy)) != VIA_NO_SLOT;) {
        VIA_TRY(notify(
            link, share,
            (via_wire_message){.type = VIA_WIRE_GIVE, .slot = slot, .frame = ledger->frames[slot]},
            &sent));
        if (sent)
            via_ring_ledger_give(ledger, slot);
    }
    *busy |= !sent;
    return VIA_OK;
}

static via_status serve_share(via_link_state *link, via_share *share, bool *busy)
{
    void *object = NULL;
    via_kind kind = share->is_ring ? VIA_KIND_RING : VIA_KIND_RESOURCE;
    if (via_handles_find(&link->bridge->handles, kind, share->handle, &object) == VIA_OK)
        return share->is_ring ? serve_ring(link, share, object, busy)
                              : serve_resource(link, share, object, busy);

    bool sent = false;
    VIA_TRY(notify(link, share, (via_wire_message){.type = VIA_WIRE_DROP}, &sent));
    if (sent)
        via_share_remove(link, share);
    *busy |= !sent;
    return VIA_OK;
}

/* Resources that arrived before the link failed still go into the ledger. */
static void serve_once(via_link_state *link, bool *busy)
{
    via_status status = read_messages(link);
    bool starved = status == VIA_ERROR_LIMIT;
    if (starved && !link->starved)
        via_log(&link->bridge->logger, VIA_LOG_WARNING,
                "a link is held up until this process has a free file descriptor");
    link->starved = starved;
    if (status != VIA_OK && !starved)
        (void)via_link_fail(link, status);

    for (via_share *share = link->shares, *next; share; share = next) {
        next = share->next;
        status = share->handle != 0 ? serve_share(link, share, busy) : VIA_OK;
        if (status != VIA_OK)
            (void)via_link_fail(link, status);
    }
}

void *via_link_serve(void *argument)
{
    via_link_state *link = argument;
    via_compute_side *compute = link->bridge->compute;
    bool entered = compute->ops->enter(compute) == VIA_OK;

    for (bool alive = true; alive && !atomic_load(&link->stopping);) {
        bool busy = false;
        via_bridge_lock(link->bridge);
        if (entered)
            serve_once(link, &busy);
        else
            (void)via_link_fail(link, VIA_ERROR_DEVICE_LOST);
        alive = link->status == VIA_OK;
        via_os_handle ipc = has_room(link) && !link->starved ? link->ipc : VIA_NO_OS_HANDLE;
        uint64_t idle_limit_ns = link->starved ? STARVED_POLL_NS : 0;
        via_bridge_unlock(link->bridge);

        if (alive && !via_ipc_wait(ipc, link->wake_up, busy ? BUSY_POLL_NS : idle_limit_ns))
            via_clock_sleep(STARVED_POLL_NS);
    }

    if (entered)
        compute->ops->leave(compute);
    return NULL;
}
