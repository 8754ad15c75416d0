#include "os/mutex.h"

#include "os/clock.h"

#include <pthread.h>
#include <stdatomic.h>

#define SPIN_NS (100 * VIA_NS_PER_US)

typedef struct spinning_mutex {
    pthread_mutex_t native;
    atomic_bool has_spinner;
} spinning_mutex;

typedef struct monotonic_condition {
    pthread_cond_t native;
    atomic_bool initialised;
} monotonic_condition;

/* In glibc and in musl, PTHREAD_MUTEX_INITIALIZER is all zeros. */
_Static_assert(sizeof(spinning_mutex) <= sizeof(via_mutex), "via_mutex is too small");
_Static_assert(sizeof(monotonic_condition) <= sizeof(via_condition), "via_condition is too small");

static bool spin(pthread_mutex_t *native)
{
    for (uint64_t end_ns = via_clock_ns() + SPIN_NS; via_clock_ns() < end_ns;) {
        if (pthread_mutex_trylock(native) == 0)
            return true;
    }
    return false;
}

/* Waking a thread takes longer than most calls hold a lock, so one waiter spins for a while. */
void via_mutex_lock(via_mutex *opaque)
{
    spinning_mutex *mutex = (spinning_mutex *)opaque;
    bool locked = pthread_mutex_trylock(&mutex->native) == 0;
    if (!locked && !atomic_exchange(&mutex->has_spinner, true)) {
        locked = spin(&mutex->native);
        mutex->has_spinner = false;
    }
    if (!locked)
        (void)pthread_mutex_lock(&mutex->native);
}

void via_mutex_unlock(via_mutex *mutex)
{
    (void)pthread_mutex_unlock((pthread_mutex_t *)mutex);
}

/* No static initialiser selects the monotonic clock, so the first waiter does it, holding the
 * mutex. */
static pthread_cond_t *prepare_to_wait(via_condition *opaque)
{
    monotonic_condition *condition = (monotonic_condition *)opaque;
    if (!condition->initialised) {
        pthread_condattr_t attributes;
        (void)pthread_condattr_init(&attributes);
        (void)pthread_condattr_setclock(&attributes, CLOCK_MONOTONIC);
        (void)pthread_cond_init(&condition->native, &attributes);
        (void)pthread_condattr_destroy(&attributes);
        condition->initialised = true;
    }
    return &condition->native;
}

void via_condition_wait(via_condition *condition, via_mutex *mutex)
{
    (void)pthread_cond_wait(prepare_to_wait(condition), (pthread_mutex_t *)mutex);
}

void via_condition_wait_until(via_condition *condition, via_mutex *mutex, uint64_t time_ns)
{
    struct timespec time = {(time_t)(time_ns / VIA_NS_PER_SECOND),
                            (long)(time_ns % VIA_NS_PER_SECOND)};
    if (time_ns == UINT64_MAX)
        via_condition_wait(condition, mutex);
    else
        (void)pthread_cond_timedwait(prepare_to_wait(condition), (pthread_mutex_t *)mutex, &time);
}

/* One that is not yet initialised has never had a waiter. */
void via_condition_broadcast(via_condition *opaque)
{
    monotonic_condition *condition = (monotonic_condition *)opaque;
    if (condition->initialised)
        (void)pthread_cond_broadcast(&condition->native);
}
