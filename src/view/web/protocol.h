/* The messages between the server and page/client.js. Each is a list of little-endian doubles, of
 * which the first is its kind. A text is its length in bytes, and then its UTF-8. */
#ifndef VIA_VIEW_WEB_PROTOCOL_H
#define VIA_VIEW_WEB_PROTOCOL_H

#include "view/input/events.h"
#include "view/web/bytes.h"

#include <viaduct/server.h>

/* From a client. */
typedef enum via_request_kind {
    VIA_REQUEST_HELLO,   /* it has nothing, and wants everything */
    VIA_REQUEST_RECEIPT, /* the id of a ping or a picture, and the milliseconds to show it */
    VIA_REQUEST_SIZE,    /* width, height, scale */
    VIA_REQUEST_CONTROL, /* id, value */
    VIA_REQUEST_POINTER, /* x, y, buttons, shift, inside */
    VIA_REQUEST_WHEEL,   /* notches */
    VIA_REQUEST_KEY,     /* key */
    VIA_REQUEST_KINDS,
} via_request_kind;

/* To a client. A picture is its id, the frame's width and height, its top row, the latest delay in
 * milliseconds, and then the file's bytes. */
typedef enum via_reply_kind {
    VIA_REPLY_STATE, /* see web_sink.c */
    VIA_REPLY_PING,  /* id */
    VIA_REPLY_JPEG,  /* a picture of the whole frame, perhaps at a lower resolution */
    VIA_REPLY_PNG,   /* a picture of some rows of the frame that was sent last */
    VIA_REPLY_END,
} via_reply_kind;

typedef struct via_screen_size {
    uint32_t width;
    uint32_t height;
    float scale;
} via_screen_size;

typedef struct via_request {
    via_request_kind kind;
    union {
        struct {
            uint32_t id;
            uint64_t held_ns;
        };
        via_screen_size size;
        struct {
            via_control control;
            double value;
        };
        via_event event; /* of every kind after VIA_REQUEST_CONTROL */
    };
} via_request;

/* Errors: VIA_ERROR_BAD_MESSAGE. */
via_status via_request_parse(const void *message, size_t size, via_request *request);

void via_reply_add_number(via_bytes *reply, double number);
void via_reply_add_text(via_bytes *reply, const char *text);

#endif
