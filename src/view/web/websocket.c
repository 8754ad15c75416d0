#include "view/web/websocket.h"

#include "base/common.h"
#include "os/clock.h"
#include "view/web/client.h"

#define HEARTBEAT_US 2000000
#define LONGEST_SILENCE_NS (60 * VIA_NS_PER_SECOND)

_Static_assert(LWS_PRE <= VIA_REPLY_HEADROOM, "libwebsockets writes its header before a reply");

/* The page shows the reason. */
static bool refuse(struct lws *connection, enum lws_close_status code, const char *reason)
{
    lws_close_reason(connection, code, (unsigned char *)reason, strlen(reason));
    return false;
}

static bool join(via_websocket *socket, via_hub *hub, struct lws *connection)
{
    if (via_client_join(hub, &socket->client) != VIA_OK)
        return refuse(connection, LWS_CLOSE_STATUS_POLICY_VIOLATION, via_error_message());
    socket->heard_ns = via_clock_ns();
    lws_set_timer_usecs(connection, HEARTBEAT_US);
    lws_callback_on_writable(connection);
    return true;
}

static bool is_flooding(via_websocket *socket)
{
    if (socket->heard_ns - socket->second_ns >= VIA_NS_PER_SECOND) {
        socket->second_ns = socket->heard_ns;
        socket->fragments = 0;
    }
    return ++socket->fragments > VIA_SERVER_MAX_MESSAGE_RATE;
}

static bool receive(via_websocket *socket, struct lws *connection, const void *bytes, size_t size)
{
    socket->heard_ns = via_clock_ns();
    if (is_flooding(socket))
        return refuse(connection, LWS_CLOSE_STATUS_POLICY_VIOLATION, "too many messages a second");
    if (size + lws_remaining_packet_payload(connection) > sizeof socket->message - socket->size)
        return refuse(connection, LWS_CLOSE_STATUS_MESSAGE_TOO_LARGE, "a message is too large");

    if (size != 0)
        memcpy(socket->message + socket->size, bytes, size);
    socket->size += size;
    if (!lws_is_final_fragment(connection))
        return true;

    via_status status = via_client_write(socket->client, socket->message, socket->size);
    socket->size = 0;
    return status == VIA_OK ||
           refuse(connection, LWS_CLOSE_STATUS_POLICY_VIOLATION, via_error_message());
}

/* libwebsockets keeps what the socket does not take, and asks for no more until that has gone. */
static bool send_reply(const via_websocket *socket, struct lws *connection)
{
    const void *reply = NULL;
    size_t size = 0;
    if (via_client_read(socket->client, 0, &reply, &size) != VIA_OK)
        return false;
    if (size == 0)
        return true;

    lws_callback_on_writable(connection);
    return lws_write(connection, (unsigned char *)reply, size, LWS_WRITE_BINARY) >= 0;
}

static bool beat(const via_websocket *socket, struct lws *connection)
{
    via_client_ping(socket->client);
    lws_callback_on_writable(connection);
    lws_set_timer_usecs(connection, HEARTBEAT_US);
    return via_clock_ns() - socket->heard_ns < LONGEST_SILENCE_NS;
}

bool via_websocket_handle(via_websocket *socket, via_hub *hub, struct lws *connection,
                          enum lws_callback_reasons reason, const void *bytes, size_t size)
{
    if (reason == LWS_CALLBACK_ESTABLISHED)
        return join(socket, hub, connection);
    if (!socket->client)
        return false;

    switch (reason) {
    case LWS_CALLBACK_RECEIVE:
        return receive(socket, connection, bytes, size);
    case LWS_CALLBACK_SERVER_WRITEABLE:
        return send_reply(socket, connection);
    case LWS_CALLBACK_TIMER:
        return beat(socket, connection);
    default:
        via_client_destroy(socket->client);
        socket->client = NULL;
        return true;
    }
}
