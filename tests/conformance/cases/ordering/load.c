/* Many hand-overs and many resources. Each case has a short form and a long one. */
#include "base/text.h"
#include "os/clock.h"
#include "tests/conformance/cases/cases.h"
#include "tests/conformance/fixture/steps.h"
#include "tests/conformance/monitor/monitor.h"

#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#ifdef VIA_WITH_CUDA
#include "kit/cuda_check.h"
#endif

#define BUFFERS 50
#define SLACK_MEBIBYTES 48 /* for the drivers' own pools; less than one large buffer */
#define LARGE ((size_t)64 << 20)
#define FRAMES 50

typedef struct usage {
    holdings holdings;
    double host; /* in mebibytes */
    double device;
} usage;

static via_status measure(const trial *trial, usage *usage)
{
    VIA_TRY(painter_finish(trial->painter));
    VIA_TRY(via_bridge_wait(trial->bridge));
    *usage = (struct usage){.holdings = monitor_holdings()};

    /* A sanitizer holds freed memory back. */
#if !defined(__SANITIZE_ADDRESS__) && !defined(__SANITIZE_THREAD__)
    char pages[128] = "";
    FILE *file = fopen("/proc/self/statm", "re");
    CHECK(file);
    const char *resident = fgets(pages, sizeof pages, file) ? strchr(pages, ' ') : NULL;
    (void)fclose(file);
    CHECK(resident);
    usage->host = strtod(resident, NULL) * (double)sysconf(_SC_PAGESIZE) / VIA_MEBIBYTE;
#endif

    /* CUDA can only say what is free, which other workers would change. */
#ifdef VIA_WITH_CUDA
    size_t available = 0;
    size_t total = 0;
    if (trial->cuda && trial->alone) {
        VIA_TRY(via_context_push(trial->bridge));
        via_status status = CUDA(cudaMemGetInfo, &available, &total);
        via_context_pop(trial->bridge);
        VIA_TRY(status);
    }
    usage->device = (double)(total - available) / VIA_MEBIBYTE;
#endif
    return VIA_OK;
}

static via_status expect_flat(trial *trial, const usage *before)
{
    usage now;
    VIA_TRY(measure(trial, &now));
    VIA_APPEND(trial->note, "; host memory %+.1f MiB", now.host - before->host);
    if (trial->cuda && trial->alone)
        VIA_APPEND(trial->note, ", device memory %+.1f MiB", now.device - before->device);
    if (VIA_MAX(now.host - before->host, now.device - before->device) > SLACK_MEBIBYTES)
        return VIA_FAIL(VIA_ERROR_DRIVER, "memory grew: %s", trial->note);
    return monitor_compare(before->holdings);
}

static via_status stamp_round(const trial *trial, const via_resource *buffers, uint32_t round)
{
    for (uint32_t i = 0; i < BUFFERS; i++)
        VIA_TRY(kernel_stamp(trial, trial->stream, buffers[i], round * BUFFERS + i, 0));
    for (uint32_t i = 0; i < BUFFERS; i++) {
        painter_copy copy = stamp_copy(buffers[i], round * BUFFERS + i);
        copy.copy_lane = true;
        VIA_TRY(painter_do(trial->painter, copy));
    }
    return VIA_OK;
}

static via_status hand_overs(trial *trial)
{
    uint32_t rounds = trial->thorough ? 10000 : 10;
    via_resource buffers[BUFFERS];
    for (uint32_t i = 0; i < BUFFERS; i++)
        VIA_TRY(trial_buffer(trial, STAMP_SIZE, &buffers[i]));
    memset(tray_stamps(trial), PAINTER_UNWRITTEN, (size_t)rounds * BUFFERS * STAMP_SIZE);

    usage before = {0};
    uint64_t first = trial_counters(trial).hand_overs;
    for (uint32_t round = 0; round < rounds; round++) {
        VIA_TRY(stamp_round(trial, buffers, round));
        if (round == rounds / 5)
            VIA_TRY(measure(trial, &before));
    }

    VIA_FORMAT(trial->note, "%" PRIu64 " hand-overs", trial_counters(trial).hand_overs - first);
    VIA_TRY(expect_flat(trial, &before));
    for (uint32_t place = 0; place < rounds * BUFFERS; place++)
        CHECK(tray_stamps(trial)[place] == place);
    return VIA_OK;
}

static via_status large_resources_come_and_go(trial *trial)
{
    uint32_t cycles = trial->thorough ? 1000 : 4;
    usage before = {0};
    for (uint32_t cycle = 0; cycle < cycles; cycle++) {
        via_resource buffer;
        VIA_TRY(trial_buffer(trial, LARGE, &buffer));
        VIA_TRY(kernel_stamp(trial, trial->stream, buffer, cycle, 0));
        VIA_TRY(graphics_expect(trial, buffer, 0, &cycle, STAMP_SIZE));
        VIA_TRY(trial_tidy(trial));
        if (cycle == 1)
            VIA_TRY(measure(trial, &before));
    }
    /* The bounded cache of barriers is still filling. */
    before.holdings.counts[HELD_HOST_MEMORY] = -1;
    VIA_FORMAT(trial->note, "%u buffers of 64 MiB", cycles);
    return expect_flat(trial, &before);
}

typedef struct cost {
    uint64_t calls;
    double microseconds;
} cost;

/* Each frame finishes before the next, so that every one makes the same calls. */
static via_status time_frames(trial *trial, via_resource buffer, cost *cost)
{
    for (uint32_t frame = 0; frame < 2 * FRAMES; frame++) {
        if (frame == FRAMES)
            *cost = (struct cost){monitor_calls(), via_clock_seconds()};
        VIA_TRY(kernel_stamp(trial, trial->stream, buffer, frame, 0));
        VIA_TRY(graphics_expect(trial, buffer, 0, &frame, STAMP_SIZE));
        VIA_TRY(via_bridge_wait(trial->bridge));
    }
    *cost = (struct cost){monitor_calls() - cost->calls,
                          (via_clock_seconds() - cost->microseconds) * 1e6 / FRAMES};
    return VIA_OK;
}

static via_status many_live_resources(trial *trial)
{
    uint32_t count = trial->thorough ? 10000 : 100;
    via_resource first;
    via_resource last;
    cost few = {0};
    cost many = {0};
    VIA_TRY(trial_buffer(trial, STAMP_SIZE, &first));
    VIA_TRY(time_frames(trial, first, &few));

    for (uint32_t i = 1; i < count; i++) {
        via_status status = trial_buffer(trial, STAMP_SIZE, &last);
        if (status != VIA_OK)
            return VIA_FAIL(status, "with %u live: %s", i, via_error_message());
    }
    VIA_TRY(time_frames(trial, last, &many));

    VIA_FORMAT(trial->note, "a frame took %.0f us beside 1 resource, and %.0f us beside %u",
               few.microseconds, many.microseconds, count);
    CHECK(few.calls > 0 && many.calls <= few.calls + few.calls / 4);
    return VIA_OK;
}

const trial_case load_cases[] = {
    {"load.hand_overs", hand_overs, ANY_PATH},
    {"load.large_resources_come_and_go", large_resources_come_and_go, ANY_PATH},
    {"load.many_live_resources", many_live_resources, ANY_PATH},
    {0},
};
