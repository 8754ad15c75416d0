#include "os/clock.h"

#include <time.h>

uint64_t via_clock_ns(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (uint64_t)now.tv_sec * VIA_NS_PER_SECOND + (uint64_t)now.tv_nsec;
}

void via_clock_sleep(uint64_t nanoseconds)
{
    struct timespec pause = {
        .tv_sec = (time_t)(nanoseconds / VIA_NS_PER_SECOND),
        .tv_nsec = (long)(nanoseconds % VIA_NS_PER_SECOND),
    };
    nanosleep(&pause, NULL);
}
