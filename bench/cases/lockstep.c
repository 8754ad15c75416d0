#include "bench/cases/lockstep.h"

#include "kernels/common/dispatch.h"

via_status lockstep_create(const bench_context *context, work_desc desc, uint32_t count,
                           lockstep *loop)
{
    *loop = (lockstep){.bridge = context->bridge, .stream = context->stream, .count = count};
    VIA_TRY(work_create(&context->kit, desc, &loop->work));

    via_buffer_desc buffer = VIA_DESC(via_buffer_desc, .size = desc.size, .label = "benchmark",
                                      .usage = VIA_USAGE_VERTEX);
    for (uint32_t i = 0; i < count; i++) {
        VIA_TRY(via_buffer_create(loop->bridge, &buffer, &loop->resources[i]));
        loop->maps[i] = (via_access){loop->resources[i], VIA_WRITE};
        loop->uses[i] = work_access(&loop->work, loop->resources[i]);
    }
    return work_prepare(&loop->work, loop->bridge, loop->resources[0], 0);
}

via_status lockstep_create_apart(const bench_context *context, work_desc desc, lockstep *loop)
{
    VIA_TRY(lockstep_create(context, desc, 1, loop));
    return via_stream_create(loop->bridge, &loop->stream);
}

via_status lockstep_fill(lockstep *loop)
{
    via_mapping mapped[LOCKSTEP_MOST_RESOURCES];
    VIA_TRY(via_map(loop->bridge, loop->maps, loop->count, loop->stream, mapped));
    via_fill_job job = work_job(&loop->work.desc, mapped[0].pointer, ++loop->frame);
    via_status status = VIA_DISPATCH(via_fill, loop->bridge, &job, loop->stream);
    return VIA_FIRST_FAILURE(status,
                             via_unmap(loop->bridge, loop->resources, loop->count, loop->stream));
}

via_status lockstep_submit(const lockstep *loop)
{
    return work_submit(&loop->work, loop->bridge, loop->uses, loop->count, 0);
}

via_status lockstep_wait(const lockstep *loop)
{
    return via_resource_wait(loop->bridge, loop->resources[0]);
}

via_status lockstep_run(void *state, uint32_t frames)
{
    lockstep *loop = state;
    for (uint32_t i = 0; i < frames; i++) {
        VIA_TRY(lockstep_fill(loop));
        VIA_TRY(lockstep_submit(loop));
    }
    return lockstep_wait(loop);
}

via_status lockstep_check(void *state)
{
    const lockstep *loop = state;
    return work_check(&loop->work, loop->frame);
}
