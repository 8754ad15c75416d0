/* Takes the place of http.c and jpeg.c in a build that lacks their libraries. */
#include "view/web/http.h"
#include "view/web/jpeg.h"

via_status via_http_check(void)
{
    return VIA_FAIL(VIA_ERROR_UNSUPPORTED,
                    "this build cannot serve; install libwebsockets and libjpeg-turbo with their "
                    "headers (libwebsockets-dev and libturbojpeg0-dev), and build again");
}

/* NOLINTBEGIN(readability-non-const-parameter): http.c writes the port */
via_status via_http_start(via_hub *hub, const via_access_rules *rules,
                          const via_ip_address *address, uint32_t *port, via_http **http)
/* NOLINTEND(readability-non-const-parameter) */
{
    (void)hub;
    (void)address;
    (void)port;
    (void)rules;
    (void)http;
    return via_http_check();
}

void via_http_stop(via_http *http)
{
    (void)http;
}

via_status via_jpeg_encode(const via_picture *picture, via_jpeg_settings settings, via_bytes *file)
{
    (void)picture;
    (void)settings;
    (void)file;
    return via_http_check();
}
