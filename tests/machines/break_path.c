/* Preloaded into the command, this breaks via_map on one path that the machine supports.
 * BREAK_PATH is such as "cpu/vulkan/external", and BREAK_HOW is one of the words below. */
#include <viaduct/viaduct.h>

#include <dlfcn.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define EXIT_STATUS 3

static bool is_set_to(const char *variable, const char *text)
{
    const char *value = getenv(variable);
    return value && strcmp(value, text) == 0;
}

static bool is_broken(const via_bridge *bridge)
{
    char path[64];
    const via_bridge_info *info = via_bridge_get_info(bridge);
    (void)snprintf(path, sizeof path, "%s/%s/%s", via_compute_name(info->compute),
                   via_api_name(info->api), via_transport_name(info->transport));
    return is_set_to("BREAK_PATH", path);
}

via_status via_map(via_bridge *bridge, const via_access *accesses, uint32_t count,
                   via_stream stream, via_mapping *mappings)
{
    via_status (*real)(via_bridge *, const via_access *, uint32_t, via_stream, via_mapping *) =
        NULL;
    *(void **)&real = dlsym(RTLD_NEXT, "via_map");
    via_status status = real(bridge, accesses, count, stream, mappings);
    if (status != VIA_OK || !is_broken(bridge))
        return status;

    if (is_set_to("BREAK_HOW", "crash"))
        (void)raise(SIGABRT);
    if (is_set_to("BREAK_HOW", "exit"))
        _exit(EXIT_STATUS);
    while (is_set_to("BREAK_HOW", "hang"))
        (void)pause();

    /* The kernel gets memory that graphics does not share. */
    if (is_set_to("BREAK_HOW", accesses->intent == VIA_READ ? "misread" : "miswrite"))
        return via_memory_create(bridge, mappings->size, &mappings->pointer);
    return VIA_OK;
}
