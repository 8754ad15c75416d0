#include "view/web/client.h"

#include "base/common.h"
#include "os/clock.h"
#include "view/input/steering.h"

#include <stdlib.h>

#define PING_PERIOD_NS VIA_NS_PER_SECOND /* while pictures flow */

via_status via_client_join(via_hub *hub, via_client **joined)
{
    via_client *client = calloc(1, sizeof *client);
    if (!client)
        return VIA_NO_MEMORY("a client");

    via_mutex_lock(&hub->lock);
    bool full = hub->counters.clients == VIA_SERVER_MAX_CLIENTS;
    if (!full) {
        *client = (via_client){.hub = hub, .next = hub->clients, .flow.level = VIA_FIRST_LEVEL};
        *joined = hub->clients = client;
        hub->counters.clients++;
        hub->references++;
    }
    via_mutex_unlock(&hub->lock);
    if (!full)
        return VIA_OK;

    free(client);
    return VIA_FAIL(VIA_ERROR_LIMIT, "%d clients are watching already, which is the limit",
                    VIA_SERVER_MAX_CLIENTS);
}

/* A size that no remaining client has asked for gives way to that of the latest to arrive. */
static void restore_size(via_hub *hub)
{
    const via_client *latest = NULL;
    for (const via_client *client = hub->clients; client; client = client->next) {
        if (client->size.width == hub->size.width && client->size.height == hub->size.height)
            return;
        if (!latest && client->size.width != 0)
            latest = client;
    }
    if (latest)
        hub->size = latest->size;
}

void via_client_destroy(via_client *client)
{
    if (!client)
        return;

    via_hub *hub = client->hub;
    via_mutex_lock(&hub->lock);
    via_client **link = &hub->clients;
    while (*link != client)
        link = &(*link)->next;
    *link = client->next;
    hub->counters.clients--;
    restore_size(hub);
    if (hub->pointing == client) {
        hub->pointing = NULL;
        hub->dragging = false;
        via_event_push(&hub->events, (via_event){VIA_EVENT_POINTER, .pointer.position = {-1, -1}});
    }
    via_condition_broadcast(&hub->changed);
    via_mutex_unlock(&hub->lock);

    for (size_t i = 0; i < VIA_PICTURES_IN_FLIGHT; i++)
        via_bytes_free(&client->pictures[i]);
    via_bytes_free(&client->reply);
    free(client);
    via_hub_release(hub);
}

static void start_afresh(via_client *client)
{
    client->greeted = client->ping_due = true;
    client->told_of_end = false;
    client->state_serial = client->picture_serial = 0;
    client->flow.in_flight = client->queued = 0;
}

static void take_event(const via_client *client, via_event event)
{
    via_hub *hub = client->hub;
    if (event.kind == VIA_EVENT_POINTER) {
        if (hub->dragging && hub->pointing != client)
            return;
        hub->pointing = via_pointer_is_present(event.pointer) ? client : NULL;
        hub->dragging = event.pointer.buttons != 0;
    }
    via_event_push(&hub->events, event);
}

/* A receipt for a picture that has not been read is a guess, and would overfill the queue. */
static void take_receipt(via_client *client, uint32_t id, uint64_t held_ns)
{
    via_flow *flow = &client->flow;
    for (uint32_t i = flow->in_flight - client->queued; i < flow->in_flight; i++) {
        if (flow->pictures[i].id == id)
            return;
    }
    via_flow_receive(flow, id, held_ns, via_clock_ns());
    via_condition_broadcast(&client->hub->changed);
}

via_status via_client_write(via_client *client, const void *message, size_t size)
{
    VIA_REQUIRE(client);
    VIA_REQUIRE(message);
    via_request request;
    VIA_TRY(via_request_parse(message, size, &request));

    via_hub *hub = client->hub;
    via_mutex_lock(&hub->lock);
    if (request.kind == VIA_REQUEST_HELLO) {
        start_afresh(client);
        via_hub_notify(hub);
    } else if (request.kind == VIA_REQUEST_RECEIPT) {
        take_receipt(client, request.id, request.held_ns);
    } else if (request.kind == VIA_REQUEST_SIZE) {
        hub->size = client->size = request.size;
    } else if (request.kind == VIA_REQUEST_CONTROL) {
        if (hub->steering)
            (void)via_steering_operate(hub->steering, request.control, request.value);
    } else {
        take_event(client, request.event);
    }
    via_mutex_unlock(&hub->lock);
    return VIA_OK;
}

void via_client_ping(via_client *client)
{
    via_mutex_lock(&client->hub->lock);
    client->ping_due = true;
    via_mutex_unlock(&client->hub->lock);
}

static void start_reply(via_bytes *reply, via_reply_kind kind)
{
    via_bytes_clear(reply);
    (void)via_bytes_extend(reply, VIA_REPLY_HEADROOM);
    via_reply_add_number(reply, kind);
}

void via_client_queue_picture(via_client *client, const via_encoded_picture *picture)
{
    via_flow *flow = &client->flow;
    uint64_t now = via_clock_ns();
    via_bytes *reply = &client->pictures[client->queued];
    start_reply(reply, picture->level == VIA_LOSSLESS ? VIA_REPLY_PNG : VIA_REPLY_JPEG);
    via_reply_add_number(reply,
                         via_flow_send_picture(flow, picture->level, picture->drawn_ns, now));
    via_reply_add_number(reply, picture->width);
    via_reply_add_number(reply, picture->height);
    via_reply_add_number(reply, picture->top);
    via_reply_add_number(reply, (double)flow->delay_ns / (double)VIA_NS_PER_MS);
    via_bytes_append(reply, picture->file->data, picture->file->size);

    if (reply->failed)
        flow->in_flight--;
    else
        client->queued++;
    client->ping_due |= now - flow->ping.sent_ns > PING_PERIOD_NS;
}

/* Replies are made when they are read, so a client that stops reading piles nothing up. */
static bool make_reply(via_client *client)
{
    const via_hub *hub = client->hub;
    via_bytes *reply = &client->reply;
    if (hub->ending && !client->told_of_end) {
        start_reply(reply, VIA_REPLY_END);
        client->told_of_end = true;
        via_condition_broadcast(&client->hub->changed);
    } else if (client->ping_due) {
        start_reply(reply, VIA_REPLY_PING);
        via_reply_add_number(reply, via_flow_send_ping(&client->flow, via_clock_ns()));
        client->ping_due = false;
    } else if (client->queued != 0) {
        via_bytes_swap(reply, &client->pictures[0]);
        for (uint32_t i = 1; i < client->queued; i++)
            via_bytes_swap(&client->pictures[i - 1], &client->pictures[i]);
        client->queued--;
    } else if (client->greeted && client->state_serial < hub->announced_serial) {
        start_reply(reply, VIA_REPLY_STATE);
        via_bytes_append(reply, hub->state.data, hub->state.size);
        client->state_serial = hub->state_serial;
    } else {
        return false;
    }
    return true;
}

via_status via_client_read(via_client *client, uint32_t timeout_ms, const void **message,
                           size_t *size)
{
    VIA_REQUIRE(client);
    VIA_REQUIRE(message);
    VIA_REQUIRE(size);
    *message = NULL;
    *size = 0;

    via_hub *hub = client->hub;
    uint64_t limit = via_clock_ns() + timeout_ms * VIA_NS_PER_MS;
    via_mutex_lock(&hub->lock);
    bool made = make_reply(client);
    while (!made && !hub->stopped && via_clock_ns() < limit) {
        via_condition_wait_until(&hub->changed, &hub->lock, limit);
        made = make_reply(client);
    }
    bool gone = hub->stopped;
    hub->counters.bytes_sent +=
        made && !client->reply.failed ? client->reply.size - VIA_REPLY_HEADROOM : 0;
    via_mutex_unlock(&hub->lock);

    if (!made)
        return gone ? VIA_FAIL(VIA_ERROR_PEER_GONE, "the server has been destroyed") : VIA_OK;
    if (client->reply.failed)
        return VIA_NO_MEMORY("a message");
    *message = client->reply.data + VIA_REPLY_HEADROOM;
    *size = client->reply.size - VIA_REPLY_HEADROOM;
    return VIA_OK;
}
