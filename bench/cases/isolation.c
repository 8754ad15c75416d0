/* The worst frame beside long kernels, with and without something that should not concern it. */
#include "base/text.h"
#include "bench/cases/lockstep.h"
#include "demos/app/console.h"
#include "kernels/common/dispatch.h"
#include "kernels/testing/move.h"
#include "os/clock.h"
#include "os/thread.h"

#include <stdatomic.h>

#define BAKE_US 200000
#define BAKE_FRAMES_US 150000 /* so that an undisturbed frame ends before the job does */

#define KERNEL_US 50000
#define KERNELS 6 /* in a round, which ends as the last one starts */
#define REPLACEMENT_NS (VIA_NS_PER_SECOND / 60)
#define SIZES 97    /* before one repeats */
#define SIZE_STEP 7 /* pixels */

typedef struct scene {
    lockstep frames;
    lockstep job; /* its stream runs the long kernels */
    void *pause_output;

    /* The replacing thread's, while it runs. */
    atomic_bool stop;
    via_resource image;
    uint32_t replacements;
    via_status status;
    char message[VIA_MESSAGE_SIZE];
} scene;

typedef via_status (*round_function)(scene *scene, bool disturbed, double *worst_us);

static via_status launch_long_kernel(const scene *scene, uint32_t duration_us)
{
    via_move_job job = {.to = scene->pause_output, .size = 1, .pause_us = duration_us};
    return VIA_DISPATCH(via_move, scene->job.bridge, &job, scene->job.stream);
}

/* The frames have from 1 to `most_maps` maps, in turn, and the host waits for each. */
static via_status time_frames(lockstep *loop, uint32_t duration_us, uint32_t most_maps,
                              double *worst_us)
{
    uint64_t start = via_clock_ns();
    uint64_t end = start + duration_us * VIA_NS_PER_US;
    *worst_us = 0;
    for (uint32_t frame = 0; start < end; frame++) {
        for (uint32_t map = 0; map <= frame % most_maps; map++)
            VIA_TRY(lockstep_fill(loop));
        VIA_TRY(lockstep_submit(loop));
        VIA_TRY(lockstep_wait(loop));

        uint64_t now = via_clock_ns();
        *worst_us = VIA_MAX(*worst_us, (double)(now - start) / VIA_NS_PER_US);
        start = now;
    }
    return VIA_OK;
}

/* Undisturbed, the job is handed over only after the frames, to check its result. */
static via_status bake_round(scene *scene, bool disturbed, double *worst_us)
{
    VIA_TRY(launch_long_kernel(scene, BAKE_US));
    VIA_TRY(lockstep_fill(&scene->job));
    if (disturbed)
        VIA_TRY(lockstep_submit(&scene->job));
    VIA_TRY(time_frames(&scene->frames, BAKE_FRAMES_US, 2, worst_us));
    if (!disturbed)
        VIA_TRY(lockstep_submit(&scene->job));

    VIA_TRY(lockstep_wait(&scene->job));
    VIA_TRY(lockstep_check(&scene->job));
    return lockstep_check(&scene->frames);
}

static via_status replace_image(scene *scene)
{
    via_bridge *bridge = scene->frames.bridge;
    uint32_t inset = scene->replacements++ % SIZES * SIZE_STEP;
    via_resource old = scene->image;
    VIA_TRY(via_image_create(bridge,
                             &VIA_DESC(via_image_desc, .width = BENCH_WIDTH - inset,
                                       .height = BENCH_HEIGHT - inset, .label = "benchmark"),
                             &scene->image));
    return via_resource_destroy(bridge, old);
}

/* As if the image's window were being dragged. */
static void *replace_images(void *argument)
{
    scene *scene = argument;
    do {
        scene->status = replace_image(scene);
        via_clock_sleep(REPLACEMENT_NS);
    } while (scene->status == VIA_OK && !scene->stop);
    VIA_FORMAT(scene->message, "%s", via_error_message());
    return NULL;
}

static via_status resize_round(scene *scene, bool disturbed, double *worst_us)
{
    for (int i = 0; i < KERNELS; i++)
        VIA_TRY(launch_long_kernel(scene, KERNEL_US));

    via_thread thread = {0};
    scene->stop = false;
    if (disturbed && !via_thread_create(&thread, replace_images, scene))
        return VIA_NO_MEMORY("a thread");
    via_status status = time_frames(&scene->frames, KERNEL_US * (KERNELS - 1), 1, worst_us);
    scene->stop = true;
    if (disturbed)
        via_thread_join(thread);

    VIA_TRY(scene->status == VIA_OK ? status : VIA_FAIL(scene->status, "%s", scene->message));
    VIA_TRY(via_stream_wait(scene->job.bridge, scene->job.stream));
    return lockstep_check(&scene->frames);
}

/* A kernel's first launch can wait for the whole device, so the first round is not counted. */
static via_status compare(scene *scene, round_function run_round, bench_result *result)
{
    double ours_us[BENCH_BATCHES];
    double baseline_us[BENCH_BATCHES];
    VIA_TRY(lockstep_run(&scene->frames, 1));
    VIA_TRY(run_round(scene, true, ours_us));
    for (size_t round = 0; round < BENCH_BATCHES; round++) {
        VIA_TRY(run_round(scene, true, &ours_us[round]));
        VIA_TRY(run_round(scene, false, &baseline_us[round]));
    }

    result->ours_us = bench_median(ours_us);
    result->baseline_us = bench_median(baseline_us);
    return VIA_OK;
}

static via_status measure(const bench_context *context, work_desc frames, round_function run_round,
                          bench_result *result)
{
    scene scene = {0};
    via_status status = lockstep_create(context, frames, 1, &scene.frames);
    if (status == VIA_OK)
        status = lockstep_create_apart(context, work_tiny_copy(true), &scene.job);
    if (status == VIA_OK)
        status = via_memory_create(context->bridge, 1, &scene.pause_output);
    if (status == VIA_OK)
        status = compare(&scene, run_round, result);

    work_destroy(&scene.frames.work);
    work_destroy(&scene.job.work);
    return status;
}

/* The frames are drawn on the graphics queue, and the job goes to the copy lane. */
via_status bench_isolation_bake(bench_context *context, bench_result *result)
{
    if (context->kit.info.copy.queue == context->kit.info.graphics.queue)
        console_note("isolation.bake: this device has one queue, so the frames wait for the job");
    return measure(context, work_tiny_draw, bake_round, result);
}

/* The frames go through the copy lane, since the graphics queue waits for CUDA's time slices. */
via_status bench_isolation_resize(bench_context *context, bench_result *result)
{
    return measure(context, work_tiny_copy(true), resize_round, result);
}
