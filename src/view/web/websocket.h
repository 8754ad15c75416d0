/* One page's WebSocket, on the network's thread. */
#ifndef VIA_VIEW_WEB_WEBSOCKET_H
#define VIA_VIEW_WEB_WEBSOCKET_H

#include "view/web/hub.h"

#include <libwebsockets.h>

/* A zeroed one is closed. */
typedef struct via_websocket {
    via_client *client;
    uint8_t message[VIA_SERVER_MAX_MESSAGE_SIZE]; /* what has come of the next request */
    size_t size;
    uint64_t heard_ns;
    uint64_t second_ns; /* the start of the second in which `fragments` came */
    uint32_t fragments;
} via_websocket;

/* Handles one of libwebsockets' calls. False if the connection must be closed. */
bool via_websocket_handle(via_websocket *socket, via_hub *hub, struct lws *connection,
                          enum lws_callback_reasons reason, const void *bytes, size_t size);

#endif
