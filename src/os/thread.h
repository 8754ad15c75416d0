/* The library's own threads, inside someone else's program. */
#ifndef VIA_OS_THREAD_H
#define VIA_OS_THREAD_H

#include "base/common.h"
#include "os/clock.h"

#include <pthread.h>
#include <signal.h>

/* The thread starts with signals blocked, so that one sent to the process goes to the host's own
 * threads. Those that a fault raises stay open, or the host's crash handlers would not run.
 * False if it cannot be started. */
static inline bool via_thread_start(pthread_t *thread, void *(*run)(void *), void *argument)
{
    static const int faults[] = {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGTRAP, SIGSYS};
    sigset_t blocked;
    sigset_t before;
    (void)sigfillset(&blocked);
    for (size_t i = 0; i < VIA_COUNT(faults); i++)
        (void)sigdelset(&blocked, faults[i]);

    (void)pthread_sigmask(SIG_BLOCK, &blocked, &before);
    bool started = pthread_create(thread, NULL, run, argument) == 0;
    (void)pthread_sigmask(SIG_SETMASK, &before, NULL);
    return started;
}

/* It may return early. UINT64_MAX is never. */
static inline void via_wait_until(pthread_cond_t *condition, pthread_mutex_t *lock,
                                  uint64_t time_ns)
{
    struct timespec time = {(time_t)(time_ns / VIA_NS_PER_SECOND),
                            (long)(time_ns % VIA_NS_PER_SECOND)};
    if (time_ns == UINT64_MAX)
        pthread_cond_wait(condition, lock);
    else
        (void)pthread_cond_clockwait(condition, lock, CLOCK_MONOTONIC, &time);
}

#endif
