/* Many threads on one bridge, each with a stream and a buffer of its own. A batch's frames are
 * divided among them, so a frame's time is the reciprocal of their joint rate. */
#include "base/text.h"
#include "bench/cases/lockstep.h"
#include "os/thread.h"

#include <stdlib.h>

#define MANY 16
#define FEW 4

typedef struct worker {
    lockstep loop;
    via_thread thread;
    uint32_t frames;
    via_status status;
    char message[VIA_MESSAGE_SIZE];
} worker;

typedef struct thread_group {
    worker *workers;
    uint32_t count;
} thread_group;

static void *run_worker(void *argument)
{
    worker *self = argument;
    self->status = lockstep_run(&self->loop, self->frames);
    VIA_FORMAT(self->message, "%s", via_error_message());
    return NULL;
}

static via_status run_frames(void *state, uint32_t frames)
{
    const thread_group *group = state;
    via_status status = VIA_OK;
    uint32_t started = 0;
    for (; started < group->count; started++) {
        worker *next = &group->workers[started];
        next->frames = frames / group->count + (started < frames % group->count);
        if (!via_thread_create(&next->thread, run_worker, next)) {
            status = VIA_NO_MEMORY("a thread");
            break;
        }
    }

    for (const worker *each = group->workers; each < group->workers + started; each++) {
        via_thread_join(each->thread);
        if (status == VIA_OK && each->status != VIA_OK)
            status = VIA_FAIL(each->status, "%s", each->message);
    }
    return status;
}

static via_status check_frames(void *state)
{
    const thread_group *group = state;
    for (uint32_t i = 0; i < group->count; i++)
        VIA_TRY(lockstep_check(&group->workers[i].loop));
    return VIA_OK;
}

/* On the graphics queue, the GPU's switches between CUDA and graphics would hide the bridge's cost.
 * Each worker runs one frame here, because a short batch may give it none. */
static via_status compare(const bench_context *context, worker *workers, bench_result *result)
{
    for (uint32_t i = 0; i < MANY; i++) {
        VIA_TRY(lockstep_create_apart(context, work_tiny_copy(true), &workers[i].loop));
        VIA_TRY(lockstep_run(&workers[i].loop, 1));
    }

    thread_group many = {workers, MANY};
    thread_group few = {workers, FEW};
    return bench_compare((bench_contender){run_frames, check_frames, &many},
                         (bench_contender){run_frames, check_frames, &few}, result);
}

via_status bench_handoff_threads(bench_context *context, bench_result *result)
{
    worker *workers = calloc(MANY, sizeof *workers);
    if (!workers)
        return VIA_NO_MEMORY("the threads");

    via_status status = compare(context, workers, result);
    for (uint32_t i = 0; i < MANY; i++)
        work_destroy(&workers[i].loop.work);
    free(workers);
    return status;
}
