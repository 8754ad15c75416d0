/* The cases in which a kernel and graphics take strict turns. */
#include "bench/baselines/raw.h"
#include "kernels/common/dispatch.h"

#define BATCH 64
#define LARGE_SIZE ((size_t)256 << 20)

/* All its resources are handed over; the kernel and graphics use the first. */
typedef struct lockstep {
    const bench_context *context;
    work work;
    uint32_t count;
    via_resource resources[BATCH];
    via_access maps[BATCH];
    via_vk_access uses[BATCH];
    uint64_t frame;
} lockstep;

static via_status run_frames(void *state, uint32_t frames)
{
    lockstep *loop = state;
    via_bridge *bridge = loop->context->bridge;
    via_stream stream = loop->context->stream;
    via_mapping mapped[BATCH];

    for (uint32_t i = 0; i < frames; i++) {
        VIA_TRY(via_map(bridge, loop->maps, loop->count, stream, mapped));
        via_fill_job job = work_job(&loop->work.desc, mapped[0].pointer, ++loop->frame);
        via_status status = VIA_DISPATCH(via_fill, bridge, &job, stream);
        VIA_TRY(via_first_failure(status, via_unmap(bridge, loop->resources, loop->count, stream)));
        VIA_TRY(work_submit(&loop->work, bridge, loop->uses, loop->count, 0));
    }
    return via_bridge_wait(bridge);
}

static via_status check_frame(void *state)
{
    const lockstep *loop = state;
    return work_check(&loop->work, loop->frame);
}

static bench_contender contender(lockstep *loop)
{
    return (bench_contender){run_frames, check_frame, loop};
}

static via_status build(const bench_context *context, work_desc desc, uint32_t count,
                        lockstep *loop)
{
    *loop = (lockstep){.context = context, .count = count};
    VIA_TRY(work_create(&context->kit, desc, &loop->work));

    via_buffer_desc buffer = VIA_DESC(via_buffer_desc, .size = desc.size, .label = "benchmark",
                                      .usage = VIA_USAGE_VERTEX);
    for (uint32_t i = 0; i < count; i++) {
        VIA_TRY(via_buffer_create(context->bridge, &buffer, &loop->resources[i]));
        loop->maps[i] = (via_access){loop->resources[i], VIA_WRITE};
        loop->uses[i] = work_access(&loop->work, loop->resources[i]);
    }
    return work_prepare(&loop->work, context->bridge, loop->resources[0], 0);
}

static via_status against_raw(bench_context *context, work_desc ours, work_desc theirs,
                              raw_route route, bench_result *result)
{
    lockstep loop;
    via_status status = build(context, ours, 1, &loop);
    if (status == VIA_OK)
        status = raw_compare(context, contender(&loop), theirs, route, result);
    work_destroy(&loop.work);
    return status;
}

static work_desc tiny_copy(bool on_copy_lane)
{
    return (work_desc){
        work_tiny_draw.size, {WORK_TINY_SIDE, WORK_TINY_SIDE}, .on_copy_lane = on_copy_lane};
}

via_status bench_handoff_vulkan(bench_context *context, bench_result *result)
{
    return against_raw(context, work_tiny_draw, work_tiny_draw, RAW_SHARED, result);
}

via_status bench_handoff_copy_lane(bench_context *context, bench_result *result)
{
    return against_raw(context, tiny_copy(true), tiny_copy(false), RAW_SHARED, result);
}

via_status bench_handoff_same_lane(bench_context *context, bench_result *result)
{
    return against_raw(context, tiny_copy(true), tiny_copy(true), RAW_SHARED, result);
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
    via_status status = build(context, work_tiny_draw, BATCH, &many);
    if (status == VIA_OK)
        status = build(context, work_tiny_draw, 1, &one);
    if (status == VIA_OK)
        status = bench_compare(contender(&many), contender(&one), result);

    work_destroy(&many.work);
    work_destroy(&one.work);
    return status;
}
