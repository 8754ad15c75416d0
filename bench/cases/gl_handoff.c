/* The cases in which a kernel and OpenGL take strict turns. */
#include "bench/cases/gl_work.h"
#include "kernels/common/dispatch.h"

typedef struct lockstep {
    const bench_context *context;
    gl_work work;
    via_resource buffer;
    GLuint name;
    uint64_t frame;
} lockstep;

static via_status run_frames(void *state, uint32_t frames)
{
    lockstep *loop = state;
    via_bridge *bridge = loop->context->bridge;
    via_stream stream = loop->context->stream;

    for (uint32_t i = 0; i < frames; i++) {
        via_mapping mapped;
        VIA_TRY(via_map(bridge, &(via_access){loop->buffer, VIA_DISCARD}, 1, stream, &mapped));
        via_fill_job job = work_job(&work_tiny_draw, mapped.pointer, ++loop->frame);
        via_status status = VIA_DISPATCH(via_fill, bridge, &job, stream);
        VIA_TRY(VIA_FIRST_FAILURE(status, via_unmap(bridge, &loop->buffer, 1, stream)));

        via_gl_use use;
        VIA_TRY(via_gl_begin(bridge, &(via_access){loop->buffer, VIA_READ}, 1, &use));
        gl_work_draw(&loop->work, loop->name);
        VIA_TRY(via_gl_end(bridge, use));
    }
    return via_gl_finish(&loop->work.gl, loop->work.timeout_ms);
}

static via_status check_frame(void *state)
{
    const lockstep *loop = state;
    return gl_work_check(&loop->work, loop->frame);
}

via_status bench_handoff_opengl(bench_context *context, bench_result *result)
{
    lockstep loop = {.context = context};
    VIA_TRY(gl_work_create(context->desc->timeout_ms, &loop.work));
    VIA_TRY(via_buffer_create(
        context->bridge,
        &VIA_DESC(via_buffer_desc, .size = work_tiny_draw.size, .label = "benchmark"),
        &loop.buffer));
    VIA_TRY(via_gl_get_name(context->bridge, loop.buffer, &loop.name));
    return gl_raw_compare(context, &loop.work, (bench_contender){run_frames, check_frame, &loop},
                          result);
}
