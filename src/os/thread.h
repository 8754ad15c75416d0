/* The library's own threads, inside someone else's program. */
#ifndef VIA_OS_THREAD_H
#define VIA_OS_THREAD_H

#include <stdbool.h>
#include <stdint.h>

typedef struct via_thread {
    uintptr_t opaque;
} via_thread;

/* Compared with ==. Never 0. A thread's id may be given to another once it has ended. */
typedef uintptr_t via_thread_id;

/* A zeroed one has not run yet. */
typedef struct via_once {
    uintptr_t opaque;
} via_once;

/* The thread starts with signals blocked, so that one sent to the process goes to the host's own
 * threads. What `run` returns is ignored. False if it cannot be started. */
bool via_thread_create(via_thread *thread, void *(*run)(void *), void *argument);

/* Every thread is either joined or detached, once. */
void via_thread_join(via_thread thread);
void via_thread_detach(via_thread thread);

via_thread_id via_thread_current_id(void);
void via_thread_yield(void);

/* Only the first call runs the function, and every call returns after it has run. */
void via_once_run(via_once *once, void (*run)(void));

/* Deprecated from here on: use via_thread_create, and os/mutex.h. */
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
