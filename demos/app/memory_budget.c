#include "demos/app/memory_budget.h"

#include "base/common.h"
#include "os/system.h"

#include <inttypes.h>

#define GIBIBYTE (1024 * VIA_MEBIBYTE)

static via_status check_place(uint64_t count, const char *things, size_t size_each,
                              double available, const char *place)
{
    double needed = (double)count * (double)size_each;
    if (needed <= available)
        return VIA_OK;
    return VIA_FAIL(VIA_ERROR_OUT_OF_MEMORY,
                    "%" PRIu64 " %s do not fit in memory: they need %.1f GiB, and %s has %.1f GiB",
                    count, things, needed / GIBIBYTE, place, available / GIBIBYTE);
}

via_status memory_budget_check(const via_bridge *bridge, uint64_t count, const char *things,
                               size_t on_compute, size_t on_host)
{
    const via_bridge_info *info = via_bridge_get_info(bridge);
    if (info && !(info->capabilities & VIA_CAPABILITY_HOST_MEMORY))
        VIA_TRY(check_place(count, things, on_compute, (double)info->compute_memory,
                            info->compute_device));
    else
        on_host += on_compute;

    return check_place(count, things, on_host, (double)via_physical_memory_size(), "this machine");
}
