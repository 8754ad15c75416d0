#include "os/clock.h"

#include "base/common.h"

#include <sched.h>
#include <time.h>

#define SPIN_NS (200 * VIA_NS_PER_US)
#define LONGEST_PAUSE_NS VIA_NS_PER_MS
#define PAUSE_FRACTION 16 /* a wait overshoots by about this part of its length */

uint64_t via_clock_ns(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (uint64_t)now.tv_sec * VIA_NS_PER_SECOND + (uint64_t)now.tv_nsec;
}

double via_clock_seconds(void)
{
    return (double)via_clock_ns() / (double)VIA_NS_PER_SECOND;
}

void via_clock_sleep(uint64_t nanoseconds)
{
    struct timespec pause = {
        .tv_sec = (time_t)(nanoseconds / VIA_NS_PER_SECOND),
        .tv_nsec = (long)(nanoseconds % VIA_NS_PER_SECOND),
    };
    nanosleep(&pause, NULL);
}

via_deadline via_deadline_after(uint32_t milliseconds)
{
    return (via_deadline){via_clock_ns(), milliseconds * VIA_NS_PER_MS};
}

bool via_deadline_pause(const via_deadline *deadline)
{
    uint64_t elapsed = via_clock_ns() - deadline->start_ns;
    if (elapsed >= deadline->limit_ns)
        return false;

    if (elapsed < SPIN_NS)
        sched_yield();
    else
        via_clock_sleep(VIA_MIN(elapsed / PAUSE_FRACTION, LONGEST_PAUSE_NS));
    return true;
}
