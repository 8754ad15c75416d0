/* What it costs to send a view to a browser. */
#include "bench/cases/served_view.h"
#include "bench/cases/step.h"

#include "os/clock.h"

#define WARM_UP_FRAMES 40 /* after these, a quick client is sent the best quality */
#define BATCH_FRAMES 10
#define LEAST_RATE 55 /* pictures a second */

static via_status time_jpegs(served_view *served, uint32_t frames, double *jpeg_us)
{
    via_server_counters before = {.struct_size = sizeof before};
    via_server_counters after = before;
    VIA_TRY(via_server_get_counters(served->server, &before));
    for (uint32_t i = 0; i < frames; i++)
        VIA_TRY(served_view_deliver(served));
    VIA_TRY(via_server_get_counters(served->server, &after));

    *jpeg_us = (double)(after.jpeg_ns - before.jpeg_ns) / VIA_NS_PER_US /
               (double)(after.jpegs - before.jpegs);
    return VIA_OK;
}

/* Without nvJPEG, ours is the baseline, so there is only one time. */
static via_status compare_encoders(const bench_context *context, served_view served[2],
                                   bench_result *result)
{
    double times[2][BENCH_BATCHES] = {0};
    via_server_counters counters = {.struct_size = sizeof counters};
    VIA_TRY(served_view_create(context, 0, &served[0]));
    VIA_TRY(served_view_deliver(&served[0]));
    VIA_TRY(via_server_get_counters(served[0].server, &counters));

    bool on_gpu = counters.jpegs_on_gpu != 0;
    size_t count = on_gpu ? 2 : 1;
    if (on_gpu)
        VIA_TRY(served_view_create(context, VIA_SERVER_NO_NVJPEG, &served[1]));
    for (size_t i = 0; on_gpu && i < count; i++)
        VIA_TRY(time_jpegs(&served[i], WARM_UP_FRAMES, &times[i][0]));
    for (size_t batch = 0; batch < BENCH_BATCHES; batch++) {
        for (size_t i = 0; i < count; i++)
            VIA_TRY(time_jpegs(&served[i], on_gpu ? BATCH_FRAMES : 1, &times[i][batch]));
    }

    *result =
        (bench_result){.ours_us = bench_median(times[0]), .baseline_us = bench_median(times[1])};
    for (size_t i = 0; i < count; i++)
        VIA_TRY(served_view_check(&served[i]));
    return VIA_OK;
}

via_status bench_serve_encoding(bench_context *context, bench_result *result)
{
    served_view served[2] = {0};
    via_status status = compare_encoders(context, served, result);
    for (size_t i = 0; i < 2; i++)
        status = VIA_FIRST_FAILURE(status, served_view_destroy(&served[i]));
    return status;
}

typedef struct served_loop {
    served_view served;
    step step;
    uint64_t elapsed_ns;
} served_loop;

static via_status run_served(void *state, uint32_t frames)
{
    served_loop *loop = state;
    uint64_t start = via_clock_ns();
    for (uint32_t frame = 0; frame < frames; frame++) {
        VIA_TRY(step_launch(&loop->step, loop->step.private_frame, frame));
        VIA_TRY(served_view_offer(&loop->served));
    }
    VIA_TRY(via_stream_wait(loop->step.context->bridge, loop->step.context->stream));
    loop->elapsed_ns += via_clock_ns() - start;
    return VIA_OK;
}

static via_status compare_loops(const bench_context *context, served_loop *loop,
                                bench_result *result)
{
    VIA_TRY(step_create(context, &loop->step));
    VIA_TRY(served_view_create(context, 0, &loop->served));
    VIA_TRY(served_view_deliver(&loop->served));
    VIA_TRY(
        bench_compare((bench_contender){run_served, NULL, loop}, step_alone(&loop->step), result));

    double rate = atomic_load(&loop->served.received) * 1e9 / (double)loop->elapsed_ns;
    if (context->cuda && rate < LEAST_RATE)
        return VIA_FAIL(VIA_ERROR_DRIVER, "the client got only %.0f pictures a second", rate);
    return served_view_check(&loop->served);
}

via_status bench_serve_every_frame(bench_context *context, bench_result *result)
{
    served_loop loop = {0};
    via_status status = compare_loops(context, &loop, result);
    step_destroy(&loop.step);
    return VIA_FIRST_FAILURE(status, served_view_destroy(&loop.served));
}
