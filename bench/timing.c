/* How a case is timed. */
#include "bench/bench.h"

#include "os/clock.h"

#include <stdlib.h>

#define BATCH_US 150e3
#define WARM_UP_US 30e3
#define MOST_FRAMES 20000

via_status bench_time(bench_contender contender, uint32_t frames, double *frame_us)
{
    uint64_t start = via_clock_ns();
    VIA_TRY(contender.run(contender.state, frames));
    *frame_us = (double)(via_clock_ns() - start) / VIA_NS_PER_US / frames;
    return contender.check ? contender.check(contender.state) : VIA_OK;
}

/* The first frame loads kernels and fills caches, so its time is not typical. */
static via_status warm_up(bench_contender contender, uint32_t *batch_frames)
{
    double frame_us = 0;
    VIA_TRY(bench_time(contender, 1, &frame_us));

    uint32_t frames = 1;
    VIA_TRY(bench_time(contender, frames, &frame_us));
    while (frame_us * frames < WARM_UP_US && frames < MOST_FRAMES) {
        frames *= 2;
        VIA_TRY(bench_time(contender, frames, &frame_us));
    }
    *batch_frames = (uint32_t)VIA_MIN(BATCH_US / frame_us + 1, MOST_FRAMES);
    return VIA_OK;
}

static int compare_times(const void *left, const void *right)
{
    double difference = *(const double *)left - *(const double *)right;
    return (difference > 0) - (difference < 0);
}

double bench_median(double times[BENCH_BATCHES])
{
    qsort(times, BENCH_BATCHES, sizeof *times, compare_times);
    return times[BENCH_BATCHES / 2];
}

via_status bench_compare(bench_contender ours, bench_contender baseline, bench_result *result)
{
    bench_contender contenders[] = {ours, baseline};
    size_t count = baseline.run ? 2 : 1;
    uint32_t frames[2] = {0};
    double times[2][BENCH_BATCHES] = {0};

    for (size_t i = 0; i < count; i++)
        VIA_TRY(warm_up(contenders[i], &frames[i]));
    for (size_t batch = 0; batch < BENCH_BATCHES; batch++) {
        for (size_t i = 0; i < count; i++)
            VIA_TRY(bench_time(contenders[i], frames[i], &times[i][batch]));
    }

    *result =
        (bench_result){.ours_us = bench_median(times[0]), .baseline_us = bench_median(times[1])};
    return VIA_OK;
}
