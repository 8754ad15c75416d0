/* The baseline of creating a buffer, in hand-written CUDA and Vulkan. A build without CUDA has
 * none. */
#ifndef BENCH_BASELINES_RAW_CREATE_H
#define BENCH_BASELINES_RAW_CREATE_H

#include "bench/bench.h"

/* Times `ours` beside exporting, importing and destroying a buffer, or alone where CUDA shares
 * nothing with Vulkan. */
via_status raw_create_compare(bench_context *context, bench_contender ours, size_t size,
                              bench_result *result);

/* What all processes hold of the CUDA device's memory. */
via_status raw_device_memory_used(uint64_t *bytes);

#endif
