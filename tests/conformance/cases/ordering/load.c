/* Many hand-overs and many resources. Each case has a short form and a long one. */
#include "base/text.h"
#include "os/clock.h"
#include "tests/conformance/cases/cases.h"
#include "tests/conformance/fixture/cuda_call.h"
#include "tests/conformance/fixture/steps.h"
#include "tests/conformance/fixture/system.h"
#include "tests/conformance/monitor/monitor.h"

#define BUFFERS 50
#define SLACK_MEBIBYTES 48 /* for the drivers' own pools; less than one large buffer */
#define LARGE ((size_t)64 << 20)
#define FRAMES 50

typedef struct usage {
    holdings holdings;
    double host; /* in mebibytes */
    double device;
} usage;

static via_status measure(const fixture *fixture, usage *usage)
{
    VIA_TRY(renderer_finish(fixture->renderer));
    VIA_TRY(via_bridge_wait(fixture->bridge));
    *usage = (struct usage){.holdings = monitor_holdings()};

    /* A sanitizer holds freed memory back. */
#if !defined(__SANITIZE_ADDRESS__) && !defined(__SANITIZE_THREAD__)
    usage->host = (double)system_resident_size() / VIA_MEBIBYTE;
    CHECK(usage->host != 0);
#endif

    /* CUDA reports only the whole device's free memory, which other workers would change. */
    size_t available = 0;
    size_t total = 0;
    if (fixture->cuda && fixture->alone) {
        VIA_TRY(via_context_push(fixture->bridge));
        bool known = CUDA_CALL(cuMemGetInfo_v2, (size_t *, size_t *), &available, &total);
        via_context_pop(fixture->bridge);
        CHECK(known);
    }
    usage->device = (double)(total - available) / VIA_MEBIBYTE;
    return VIA_OK;
}

static via_status expect_flat(fixture *fixture, const usage *before)
{
    usage now;
    VIA_TRY(measure(fixture, &now));
    VIA_APPEND(fixture->note, "; host memory %+.1f MiB", now.host - before->host);
    if (fixture->cuda && fixture->alone)
        VIA_APPEND(fixture->note, ", device memory %+.1f MiB", now.device - before->device);
    if (VIA_MAX(now.host - before->host, now.device - before->device) > SLACK_MEBIBYTES)
        return VIA_FAIL(VIA_ERROR_DRIVER, "memory grew: %s", fixture->note);
    return monitor_compare(before->holdings);
}

static via_status stamp_round(const fixture *fixture, const via_resource *buffers, uint32_t round)
{
    for (uint32_t i = 0; i < BUFFERS; i++)
        VIA_TRY(kernel_stamp(fixture, fixture->stream, buffers[i], round * BUFFERS + i, 0));
    for (uint32_t i = 0; i < BUFFERS; i++) {
        renderer_copy copy = stamp_copy(buffers[i], round * BUFFERS + i);
        copy.copy_lane = true;
        VIA_TRY(renderer_do(fixture->renderer, copy));
    }
    return VIA_OK;
}

static via_status hand_overs(fixture *fixture)
{
    uint32_t rounds = fixture->thorough ? 10000 : 10;
    via_resource buffers[BUFFERS];
    for (uint32_t i = 0; i < BUFFERS; i++)
        VIA_TRY(fixture_buffer(fixture, STAMP_SIZE, &buffers[i]));
    memset(host_buffer_stamps(fixture), RENDERER_UNWRITTEN, (size_t)rounds * BUFFERS * STAMP_SIZE);

    usage before = {0};
    uint64_t first = fixture_counters(fixture).hand_overs;
    for (uint32_t round = 0; round < rounds; round++) {
        VIA_TRY(stamp_round(fixture, buffers, round));
        if (round == rounds / 5)
            VIA_TRY(measure(fixture, &before));
    }

    VIA_FORMAT(fixture->note, "%" PRIu64 " hand-overs",
               fixture_counters(fixture).hand_overs - first);
    VIA_TRY(expect_flat(fixture, &before));
    for (uint32_t place = 0; place < rounds * BUFFERS; place++)
        CHECK(host_buffer_stamps(fixture)[place] == place);
    return VIA_OK;
}

static via_status large_resources_come_and_go(fixture *fixture)
{
    uint32_t cycles = fixture->thorough ? 1000 : 4;
    usage before = {0};
    for (uint32_t cycle = 0; cycle < cycles; cycle++) {
        via_resource buffer;
        VIA_TRY(fixture_buffer(fixture, LARGE, &buffer));
        VIA_TRY(kernel_stamp(fixture, fixture->stream, buffer, cycle, 0));
        VIA_TRY(graphics_expect(fixture, buffer, 0, &cycle, STAMP_SIZE));
        VIA_TRY(fixture_tidy(fixture));
        if (cycle == cycles / 4) /* by now, uses have taken up the signals of earlier cases */
            VIA_TRY(measure(fixture, &before));
    }
    /* The bounded cache of barriers is still filling. */
    before.holdings.counts[HELD_HOST_MEMORY] = -1;
    VIA_FORMAT(fixture->note, "%u buffers of 64 MiB", cycles);
    return expect_flat(fixture, &before);
}

typedef struct cost {
    uint64_t calls;
    double microseconds;
} cost;

/* Each frame finishes before the next, so that every one makes the same calls. */
static via_status time_frames(fixture *fixture, via_resource buffer, cost *cost)
{
    for (uint32_t frame = 0; frame < 2 * FRAMES; frame++) {
        if (frame == FRAMES)
            *cost = (struct cost){monitor_calls(), via_clock_seconds()};
        VIA_TRY(kernel_stamp(fixture, fixture->stream, buffer, frame, 0));
        VIA_TRY(graphics_expect(fixture, buffer, 0, &frame, STAMP_SIZE));
        VIA_TRY(via_bridge_wait(fixture->bridge));
    }
    *cost = (struct cost){monitor_calls() - cost->calls,
                          (via_clock_seconds() - cost->microseconds) * 1e6 / FRAMES};
    return VIA_OK;
}

static via_status many_live_resources(fixture *fixture)
{
    uint32_t count = fixture->thorough ? 10000 : 100;
    via_resource first;
    via_resource last;
    cost few = {0};
    cost many = {0};
    VIA_TRY(fixture_buffer(fixture, STAMP_SIZE, &first));
    VIA_TRY(time_frames(fixture, first, &few));

    for (uint32_t i = 1; i < count; i++) {
        via_status status = fixture_buffer(fixture, STAMP_SIZE, &last);
        if (status != VIA_OK)
            return VIA_FAIL(status, "with %u live: %s", i, via_error_message());
    }
    VIA_TRY(time_frames(fixture, last, &many));

    VIA_FORMAT(fixture->note, "a frame took %.0f us beside 1 resource, and %.0f us beside %u",
               few.microseconds, many.microseconds, count);
    CHECK(few.calls > 0 && many.calls <= few.calls + few.calls / 4);
    return VIA_OK;
}

const fixture_case load_cases[] = {
    {"load.hand_overs", hand_overs, ANY_PATH},
    {"load.large_resources_come_and_go", large_resources_come_and_go, ANY_PATH},
    {"load.many_live_resources", many_live_resources, ANY_PATH},
    {0},
};
