#include "view/web/access.h"

#include "base/text.h"
#include "os/entropy.h"

#include <inttypes.h>
#include <stdlib.h>

#define DIGITS "0123456789"
#define IPV6_CHARACTERS DIGITS "abcdefABCDEF:."
#define NAME_CHARACTERS DIGITS "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ.-_"

/* The length of the name, the IPv4 address or the bracketed IPv6 address that `text` starts with.
 */
static size_t host_length(const char *text)
{
    if (text[0] != '[')
        return strspn(text, NAME_CHARACTERS);
    size_t inside = strspn(text + 1, IPV6_CHARACTERS);
    return inside != 0 && text[inside + 1] == ']' ? inside + 2 : 0;
}

static bool is_port(const char *text)
{
    size_t digits = strspn(text, DIGITS);
    return digits != 0 && text[digits] == '\0' && strtoul(text, NULL, 10) <= UINT16_MAX;
}

via_status via_address_parse(const char *text, via_address *address)
{
    size_t length = host_length(text);
    bool has_host = length != 0 && length < VIA_HOST_SIZE && text[length] == ':';
    const char *port = has_host ? text + length + 1 : text;
    if (!is_port(port))
        return VIA_FAIL(VIA_ERROR_INVALID_ARGUMENT,
                        "cannot serve on '%s'; expected PORT or HOST:PORT, with a port from 0 to "
                        "65535",
                        text);

    *address = (via_address){.port = (uint16_t)strtoul(port, NULL, 10)};
    size_t bracket = text[0] == '[';
    if (has_host)
        memcpy(address->host, text + bracket, length - 2 * bracket);
    return VIA_OK;
}

via_status via_token_create(char token[VIA_TOKEN_DIGITS + 1])
{
    uint64_t bits[2];
    VIA_TRY(via_entropy_read(bits, sizeof bits));
    via_text_format(token, VIA_TOKEN_DIGITS + 1, "%016" PRIx64 "%016" PRIx64, bits[0], bits[1]);
    return VIA_OK;
}

/* The time taken does not depend on which digits are right. */
static bool is_token(const via_access_rules *rules, const char *token)
{
    if (strlen(token) != VIA_TOKEN_DIGITS)
        return false;
    volatile unsigned difference = 0;
    for (size_t i = 0; i < VIA_TOKEN_DIGITS; i++)
        difference |= (unsigned)(token[i] ^ rules->token[i]);
    return difference == 0;
}

/* Another site can point a name of its own at this machine, so only known names pass. Any port
 * does, since ssh may forward from another. */
static bool is_our_host(const via_access_rules *rules, const char *host)
{
    const char *const names[] = {"localhost", "127.0.0.1", "[::1]", rules->host};
    size_t length = host_length(host);
    if (length == 0 ||
        (host[length] != '\0' && !(host[length] == ':' && is_port(host + length + 1))))
        return false;

    for (size_t i = 0; i < VIA_COUNT(names); i++) {
        if (strlen(names[i]) == length && via_text_equal_ignoring_case(host, names[i], length))
            return true;
    }
    return rules->any_address && (host[0] == '[' || strspn(host, DIGITS ".") == length);
}

/* Browsers name the page that makes a request. Other programs name none. */
static bool is_same_origin(const char *host, const char *origin)
{
    static const char scheme[] = "http://";
    return origin[0] == '\0' ||
           (strncmp(origin, scheme, strlen(scheme)) == 0 && !strcmp(origin + strlen(scheme), host));
}

const char *via_access_refusal(const via_access_rules *rules, const char *token, const char *host,
                               const char *origin)
{
    if (!is_our_host(rules, host))
        return "This server does not answer to that host name. Use the address that it printed.";
    if (!is_same_origin(host, origin))
        return "This server does not answer to other sites' pages.";
    if (!is_token(rules, token))
        return "The token is wrong or missing. Use the whole address that the program printed.";
    return NULL;
}
