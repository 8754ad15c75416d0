/* What the viewer's own threads share. */
#ifndef VIA_VIEW_BACKGROUND_H
#define VIA_VIEW_BACKGROUND_H

#include "support/clock.h"

#include <pthread.h>
#include <signal.h>

/* The thread takes none of the signals that are sent to the host. */
static inline bool via_start_background_thread(pthread_t *thread, void *(*run)(void *), void *user)
{
    sigset_t blocked;
    sigset_t before;
    sigfillset(&blocked);
    sigdelset(&blocked, SIGSEGV);
    sigdelset(&blocked, SIGBUS);
    (void)pthread_sigmask(SIG_SETMASK, &blocked, &before);
    bool started = pthread_create(thread, NULL, run, user) == 0;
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
