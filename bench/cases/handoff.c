/* The cases in which a kernel and graphics take strict turns. */
#include "bench/baselines/raw.h"
#include "bench/cases/lockstep.h"

#define LARGE_SIZE ((size_t)256 << 20)

static bench_contender contender(lockstep *loop)
{
    return (bench_contender){lockstep_run, lockstep_check, loop};
}

static via_status against_raw(bench_context *context, work_desc ours, work_desc theirs,
                              raw_route route, bench_result *result)
{
    lockstep loop;
    via_status status = lockstep_create(context, ours, 1, &loop);
    if (status == VIA_OK)
        status = raw_compare(context, contender(&loop), theirs, route, result);
    work_destroy(&loop.work);
    return status;
}

via_status bench_handoff_vulkan(bench_context *context, bench_result *result)
{
    return against_raw(context, work_tiny_draw, work_tiny_draw, RAW_SHARED, result);
}

via_status bench_handoff_copy_lane(bench_context *context, bench_result *result)
{
    return against_raw(context, work_tiny_copy(true), work_tiny_copy(false), RAW_SHARED, result);
}

via_status bench_handoff_same_lane(bench_context *context, bench_result *result)
{
    return against_raw(context, work_tiny_copy(true), work_tiny_copy(true), RAW_SHARED, result);
}

via_status bench_large_frame(bench_context *context, bench_result *result)
{
    work_desc large = {.size = LARGE_SIZE, .draws = true};
    return against_raw(context, large, large, RAW_PINNED, result);
}

via_status bench_handoff_batch(bench_context *context, bench_result *result)
{
    lockstep many;
    lockstep one = {0};
    via_status status = lockstep_create(context, work_tiny_draw, LOCKSTEP_MOST_RESOURCES, &many);
    if (status == VIA_OK)
        status = lockstep_create(context, work_tiny_draw, 1, &one);
    if (status == VIA_OK)
        status = bench_compare(contender(&many), contender(&one), result);

    work_destroy(&many.work);
    work_destroy(&one.work);
    return status;
}
