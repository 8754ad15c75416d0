#include "demos/app/stopwatch.h"

#include "base/common.h"
#include "os/clock.h"

typedef struct lap {
    stopwatch *watch;
    uint32_t pieces;
} lap;

static void note_start(const void *arguments)
{
    ((const lap *)arguments)->watch->started = via_clock_seconds();
}

static void note_stop(const void *arguments)
{
    const lap *lap = arguments;
    stopwatch *watch = lap->watch;
    if (lap->pieces != 0)
        watch->seconds =
            smoothed(watch->seconds, (via_clock_seconds() - watch->started) / lap->pieces);
    watch->finished++;
}

via_status stopwatch_start(stopwatch *watch, via_bridge *bridge, via_stream stream)
{
    return via_stream_call(bridge, stream, note_start, &(lap){watch, 0}, sizeof(lap));
}

via_status stopwatch_stop(stopwatch *watch, via_bridge *bridge, via_stream stream, uint32_t pieces)
{
    VIA_TRY(via_stream_call(bridge, stream, note_stop, &(lap){watch, pieces}, sizeof(lap)));
    watch->queued++;
    return VIA_OK;
}
