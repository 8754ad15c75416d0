/* Monotonic time, and the pacing of polled waits. */
#ifndef VIA_OS_CLOCK_H
#define VIA_OS_CLOCK_H

#include <stdbool.h>
#include <stdint.h>

#define VIA_NS_PER_US UINT64_C(1000)
#define VIA_NS_PER_MS UINT64_C(1000000)
#define VIA_NS_PER_SECOND UINT64_C(1000000000)

typedef struct via_deadline {
    uint64_t start_ns;
    uint64_t limit_ns;
} via_deadline;

uint64_t via_clock_ns(void);
double via_clock_seconds(void);
void via_clock_sleep(uint64_t nanoseconds);

via_deadline via_deadline_after(uint32_t milliseconds);

/* How long to pause before the next poll: longer as the wait grows, and 0 while it should spin. */
uint64_t via_deadline_next_pause(const via_deadline *deadline);

/* Pauses for that long. False once the time is up. */
bool via_deadline_pause(const via_deadline *deadline);

#endif
