#include "os/clock.h"

#include "base/common.h"
#include "os/thread.h"

#define SPIN_NS (200 * VIA_NS_PER_US)
#define LONGEST_PAUSE_NS VIA_NS_PER_MS
#define PAUSE_FRACTION 16 /* a wait overshoots by about this part of its length */

double via_clock_seconds(void)
{
    return (double)via_clock_ns() / (double)VIA_NS_PER_SECOND;
}

via_deadline via_deadline_after(uint32_t milliseconds)
{
    return (via_deadline){via_clock_ns(), milliseconds * VIA_NS_PER_MS};
}

uint64_t via_deadline_next_pause(const via_deadline *deadline)
{
    uint64_t elapsed = via_clock_ns() - deadline->start_ns;
    return elapsed < SPIN_NS ? 0 : VIA_MIN(elapsed / PAUSE_FRACTION, LONGEST_PAUSE_NS);
}

bool via_deadline_pause(const via_deadline *deadline)
{
    if (via_clock_ns() - deadline->start_ns >= deadline->limit_ns)
        return false;

    uint64_t pause_ns = via_deadline_next_pause(deadline);
    if (pause_ns == 0)
        via_thread_yield();
    else
        via_clock_sleep(pause_ns);
    return true;
}
