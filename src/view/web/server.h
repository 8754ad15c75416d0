/* What a server holds. */
#ifndef VIA_VIEW_WEB_SERVER_H
#define VIA_VIEW_WEB_SERVER_H

#include "os/thread.h"
#include "view/web/http.h"

#define VIA_SERVER_TEXT_SIZE (VIA_HOST_SIZE + 256)

struct via_server {
    via_hub *hub;
    via_thread streamer;
    bool has_streamer;

    via_access_rules rules;
    via_http *http;

    via_server_info info;
    char url[VIA_SERVER_TEXT_SIZE];
    char ssh_command[VIA_SERVER_TEXT_SIZE];
    char warning[VIA_SERVER_TEXT_SIZE];
};

#endif
