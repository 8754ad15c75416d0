/* libFuzzer's way into all that the server parses itself: messages, headers and addresses. */
#include "view/web/access.h"
#include "view/web/protocol.h"

#include <math.h>
#include <stdlib.h>

#define TOKEN "0123456789abcdef0123456789abcdef"
#define TEXTS 3
#define LONGEST_TEXT 600

static bool is_usable(const via_request *request)
{
    const via_screen_size *size = &request->size;
    const via_pointer *pointer = &request->event.pointer;
    switch (request->kind) {
    case VIA_REQUEST_SIZE:
        return VIA_MIN(size->width, size->height) != 0 && size->scale >= 1 &&
               (uint64_t)size->width * size->height <= (uint64_t)VIA_SERVER_MAX_PIXELS;
    case VIA_REQUEST_CONTROL:
        return isfinite(request->value);
    case VIA_REQUEST_POINTER:
        return isfinite(pointer->position[0] + pointer->position[1]);
    case VIA_REQUEST_WHEEL:
        return isfinite(request->event.notches);
    default:
        return request->kind < VIA_REQUEST_KINDS;
    }
}

/* Random bytes are seldom a whole number, so each byte also stands for a small one. */
static void parse_message(const uint8_t *data, size_t size)
{
    double numbers[VIA_SERVER_MAX_MESSAGE_SIZE / sizeof(double)];
    size_t count = VIA_MIN(size, VIA_COUNT(numbers));
    for (size_t i = 0; i < count; i++)
        numbers[i] = data[i] < 128 ? data[i] : ldexp(data[i] % 2 ? -1 : 1, (data[i] - 128) / 2 * 4);

    via_request request;
    if (via_request_parse(data, size, &request) == VIA_OK && !is_usable(&request))
        abort();
    if (via_request_parse(numbers, count * sizeof *numbers, &request) == VIA_OK &&
        !is_usable(&request))
        abort();
}

static void parse_texts(const uint8_t *data, size_t size)
{
    char all[LONGEST_TEXT + TEXTS] = {0};
    memcpy(all, data, VIA_MIN(size, LONGEST_TEXT));
    const char *host = all;
    const char *origin = host + strlen(host) + 1;
    const char *token = origin + strlen(origin) + 1;

    via_address address;
    if (via_address_parse(host, &address) == VIA_OK && strlen(address.host) >= VIA_HOST_SIZE)
        abort();
    via_access_rules rules = {TOKEN, "node", true};
    if (!via_access_refusal(&rules, token, host, origin) && strcmp(token, TOKEN) != 0)
        abort();
}

/* NOLINTNEXTLINE(misc-use-internal-linkage): libFuzzer calls it */
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    parse_message(data, size);
    parse_texts(data, size);
    return 0;
}
