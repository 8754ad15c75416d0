/* Checks a scan's result against a plain sequential one on the host. */
#ifndef VIA_KERNELS_SCAN_SCAN_CHECK_H
#define VIA_KERNELS_SCAN_SCAN_CHECK_H

#include "kernels/common/scalar.h"

/* `input` and `output` are host copies of the descriptor's. A float sum must be within the bound of
 * docs/scan.md, and all else exact. If `wrapped` is not NULL, it gets the first index whose integer
 * sum has wrapped, or the count. */
via_status via_scan_check(const via_scan_desc *desc, const void *input, const void *output,
                          uint64_t *wrapped);

#endif
