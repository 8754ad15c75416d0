/* The baselines of a build without CUDA. */
#include "bench/baselines/raw.h"
#include "bench/baselines/raw_create.h"
#include "bench/cases/gl_work.h"

via_status raw_compare(bench_context *context, bench_contender ours, work_desc desc,
                       raw_route route, bench_result *result)
{
    (void)context;
    (void)desc;
    (void)route;
    return bench_compare(ours, (bench_contender){0}, result);
}

via_status gl_raw_compare(bench_context *context, const gl_work *work, bench_contender ours,
                          bench_result *result)
{
    (void)context;
    (void)work;
    return bench_compare(ours, (bench_contender){0}, result);
}

via_status raw_create_compare(bench_context *context, bench_contender ours, size_t size,
                              bench_result *result)
{
    (void)context;
    (void)size;
    return bench_compare(ours, (bench_contender){0}, result);
}

via_status raw_device_memory_used(uint64_t *bytes)
{
    *bytes = 0;
    return VIA_FAIL(VIA_ERROR_NO_CUDA, "this build has no CUDA");
}
