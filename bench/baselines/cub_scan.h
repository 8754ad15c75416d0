/* The scan cases' baseline: CUB's DeviceScan. */
#ifndef BENCH_BASELINES_CUB_SCAN_H
#define BENCH_BASELINES_CUB_SCAN_H

#include <viaduct/scan.h>

VIA_BEGIN_C

/* An inclusive sum of unsigned integers or floats. With no scratch, it only sets `scratch_size`. */
via_status cub_scan(void *scratch, size_t *scratch_size, const via_scan_desc *desc);

VIA_END_C

#endif
