/* A scan across ranks. Each scans its own array for its total, rank 0 scans those totals, and
 * each then scans its array again from what comes before it. */
#include "base/common.h"
#include "base/descriptor.h"
#include "kernels/common/scalar.h"
#include "kit/group.h"

#include <stdlib.h>

#define ALIGNMENT 256

typedef struct group_scan {
    via_group *group;
    via_bridge *bridge;
    via_scanner scanner;
    via_scan_desc desc;
    via_scalar accumulator;
    /* In compute memory: one for each rank, the whole, then room for a scan in place. */
    char *totals;
    char *host_totals;
} group_scan;

static via_status check(const group_scan *scan)
{
    const via_scan_desc *desc = &scan->desc;
    if (desc->shape || desc->heads || desc->offsets)
        return VIA_FAIL(VIA_ERROR_UNSUPPORTED, "a scan across ranks has no rows or segments");

    bool equal = false;
    uint32_t choices[] = {desc->type, desc->op, desc->exclusive, desc->reverse};
    VIA_TRY(via_group_compare(scan->group, choices, sizeof choices, &equal));
    if (!equal)
        return VIA_FAIL(VIA_ERROR_INVALID_ARGUMENT,
                        "the ranks' scans differ in type, operation, direction or in being "
                        "exclusive");

    /* An empty scan checks the rest, before any size is worked out from it. */
    via_scan_desc empty = *desc;
    empty.count = 0;
    empty.total = NULL;
    return via_scan(scan->bridge, scan->scanner, &empty);
}

/* Each rank's total is added to zeros, which leaves its bits as they are. */
static via_status share_totals(group_scan *scan, size_t size)
{
    const via_scan_desc *desc = &scan->desc;
    size_t own = scan->group->info.rank * via_scalar_size(scan->accumulator);
    via_scan_desc first = *desc;
    first.initial = first.device_initial = NULL;
    first.total = scan->totals + own;
    first.output = desc->output == desc->input ? scan->totals + size : desc->output;
    VIA_TRY(via_scan(scan->bridge, scan->scanner, &first));
    VIA_TRY(via_memory_read(scan->bridge, scan->totals, scan->host_totals, size, desc->stream));
    VIA_TRY(via_group_reduce(scan->group, VIA_SUM_OF_INTEGERS, scan->host_totals,
                             size / sizeof(uint64_t)));
    return via_memory_write(scan->bridge, scan->totals, scan->host_totals, size, desc->stream);
}

/* Rank 0's result counts, and with it that rank's initial value. The whole total comes last. */
static via_status scan_totals(const group_scan *scan, size_t size)
{
    via_scan_desc across = scan->desc;
    size_t element = via_scalar_size(scan->accumulator);
    size_t last = scan->group->info.size * element;
    across.input = across.output = scan->totals;
    across.total = scan->totals + last;
    across.count = scan->group->info.size;
    across.input_type = across.type = scan->accumulator;
    across.exclusive = true;
    VIA_TRY(via_scan(scan->bridge, scan->scanner, &across));
    VIA_TRY(via_memory_read(scan->bridge, scan->totals, scan->host_totals, size, across.stream));
    VIA_TRY(via_group_broadcast(scan->group, 0, scan->host_totals, size));
    if (scan->desc.total)
        VIA_TRY(via_memory_write(scan->bridge, scan->desc.total, scan->host_totals + last, element,
                                 across.stream));
    return via_memory_write(scan->bridge, scan->totals, scan->host_totals, size, across.stream);
}

static via_status run(group_scan *scan)
{
    via_scan_desc desc = scan->desc;
    VIA_TRY(check(scan));
    const via_group_info *info = &scan->group->info;
    size_t element = via_scalar_size(desc.type);
    scan->accumulator = element < sizeof(float) ? VIA_SCALAR_F32 : desc.type;
    if (desc.count > SIZE_MAX / 2 / element)
        return VIA_FAIL(VIA_ERROR_LIMIT, "the scan's count is larger than any memory");

    size_t size = (info->size * sizeof(uint64_t) / ALIGNMENT + 1) * ALIGNMENT;
    size_t spare = desc.output == desc.input ? desc.count * element : 0;
    scan->host_totals = malloc(size);
    if (!scan->host_totals)
        return VIA_NO_MEMORY("the ranks' totals");
    VIA_TRY(via_memory_create(scan->bridge, size + spare, (void **)&scan->totals));
    VIA_TRY(share_totals(scan, size));

    VIA_TRY(scan_totals(scan, size));

    desc.initial = desc.total = NULL;
    desc.device_initial = scan->totals + info->rank * via_scalar_size(scan->accumulator);
    return via_scan(scan->bridge, scan->scanner, &desc);
}

via_status via_group_scan(via_group *group, via_bridge *bridge, via_scanner scanner,
                          const via_scan_desc *desc)
{
    VIA_REQUIRE(group);
    via_group_enter(group);
    group_scan scan = {group, bridge, .scanner = scanner};
    via_status status = VIA_READ_DESC(via_scan_desc, &scan.desc, desc);
    scan.desc.struct_size = sizeof scan.desc;
    if (status == VIA_OK)
        status = run(&scan);
    if (scan.totals)
        status =
            VIA_FIRST_FAILURE(status, via_memory_destroy(bridge, scan.totals, scan.desc.stream));
    free(scan.host_totals);
    return via_group_leave(group, status);
}
