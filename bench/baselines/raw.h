/* The baselines: the same frames in hand-written CUDA and Vulkan, which borrow only the device.
 * A build without CUDA has none. */
#ifndef BENCH_BASELINES_RAW_H
#define BENCH_BASELINES_RAW_H

#include "bench/cases/work.h"

typedef enum raw_route {
    RAW_SHARED, /* exported memory and semaphores of the bridge's kind */
    RAW_PINNED, /* a copy to pinned host memory, and one from there */
} raw_route;

/* Times `ours` beside the raw frames, or alone where CUDA shares nothing with Vulkan. */
via_status raw_compare(bench_context *context, bench_contender ours, work_desc desc,
                       raw_route route, bench_result *result);

#endif
