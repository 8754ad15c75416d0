/* The network's thread: it serves the page, and joins each page's WebSocket to a client. */
#ifndef VIA_VIEW_WEB_HTTP_H
#define VIA_VIEW_WEB_HTTP_H

#include "view/web/access.h"
#include "view/web/hub.h"

typedef struct via_http via_http;

/* Refuses a build that lacks the server's libraries. Errors: VIA_ERROR_UNSUPPORTED. */
via_status via_http_check(void);

/* Listens on `port`, and replaces a 0 there with the free one that it took. `hub` and `rules`
 * outlive it. Stop it after a failure too. Errors: VIA_ERROR_FILE, VIA_ERROR_LIMIT. */
via_status via_http_start(via_hub *hub, const via_access_rules *rules,
                          const via_ip_address *address, uint32_t *port, via_http **http);

/* Closes every connection. NULL is accepted. */
void via_http_stop(via_http *http);

#endif
