/* A client's requests and replies. A WebSocket has a client, and so has a notebook's widget. */
#ifndef VIA_VIEW_WEB_CLIENT_H
#define VIA_VIEW_WEB_CLIENT_H

#include "view/web/hub.h"

typedef struct via_encoded_picture {
    const via_bytes *file;
    uint32_t level; /* or VIA_LOSSLESS */
    uint32_t width; /* of the whole frame */
    uint32_t height;
    uint32_t top;
    uint64_t drawn_ns;
} via_encoded_picture;

/* Errors: VIA_ERROR_LIMIT, VIA_ERROR_OUT_OF_MEMORY. */
via_status via_client_join(via_hub *hub, via_client **client);

/* Needs the hub's lock, and room. */
void via_client_queue_picture(via_client *client, const via_encoded_picture *picture);

/* Makes a ping due, which a live client answers. */
void via_client_ping(via_client *client);

#endif
