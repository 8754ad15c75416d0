/* Mutexes and condition variables. A zeroed one is ready for use, whether static or allocated, and
 * neither needs destroying. They must not be moved while in use. */
#ifndef VIA_OS_MUTEX_H
#define VIA_OS_MUTEX_H

#include <stdint.h>

/* Not recursive. */
typedef struct via_mutex {
    uint64_t opaque[7];
} via_mutex;

typedef struct via_condition {
    uint64_t opaque[7];
} via_condition;

void via_mutex_lock(via_mutex *mutex);
void via_mutex_unlock(via_mutex *mutex);

/* Both waits may return early. `time_ns` is on via_clock_ns's clock, and UINT64_MAX is never. */
void via_condition_wait(via_condition *condition, via_mutex *mutex);
void via_condition_wait_until(via_condition *condition, via_mutex *mutex, uint64_t time_ns);

/* Wakes every waiter. */
void via_condition_broadcast(via_condition *condition);

#endif
