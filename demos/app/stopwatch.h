/* Times work on a stream without waiting for it. */
#ifndef DEMOS_APP_STOPWATCH_H
#define DEMOS_APP_STOPWATCH_H

#include <viaduct/compute.h>

#include <stdatomic.h>

/* Host functions write to it, so it must outlive the stream's work. */
typedef struct stopwatch {
    uint64_t queued;
    double started;
    _Atomic uint64_t finished;
    _Atomic double seconds; /* for each piece of work, smoothed */
} stopwatch;

via_status stopwatch_start(stopwatch *watch, via_bridge *bridge, via_stream stream);

/* `pieces` is how many pieces of work the lap timed. A lap of 0 pieces adds no sample. */
via_status stopwatch_stop(stopwatch *watch, via_bridge *bridge, via_stream stream, uint32_t pieces);

static inline uint64_t stopwatch_laps_running(const stopwatch *watch)
{
    return watch->queued - watch->finished;
}

/* A moving average, steady enough to read on screen. */
static inline double smoothed(double mean, double sample)
{
    return mean > 0 ? mean + 0.1 * (sample - mean) : sample;
}

#endif
