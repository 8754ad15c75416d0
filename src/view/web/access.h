/* Which HTTP requests the server answers. */
#ifndef VIA_VIEW_WEB_ACCESS_H
#define VIA_VIEW_WEB_ACCESS_H

#include "os/network.h"

#define VIA_TOKEN_DIGITS 32

typedef struct via_address {
    char host[VIA_HOST_SIZE]; /* without brackets; empty if the text had only a port */
    uint16_t port;
} via_address;

/* Reads "PORT" or "HOST:PORT". Errors: VIA_ERROR_INVALID_ARGUMENT. */
via_status via_address_parse(const char *text, via_address *address);

/* 128 random bits, in hexadecimal. */
via_status via_token_create(char token[VIA_TOKEN_DIGITS + 1]);

typedef struct via_access_rules {
    char token[VIA_TOKEN_DIGITS + 1];
    char host[VIA_HOST_SIZE]; /* the URL's, with brackets if it needs them */
    bool any_address;         /* it may be reached by any numeric address */
} via_access_rules;

/* The arguments are the request's token, and its Host and Origin headers, or empty where it has
 * none. Returns why it is refused, or NULL. */
const char *via_access_refusal(const via_access_rules *rules, const char *token, const char *host,
                               const char *origin);

#endif
