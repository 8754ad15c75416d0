/* Starting a thread of the library's inside someone else's program. */
#ifndef VIA_SUPPORT_THREAD_H
#define VIA_SUPPORT_THREAD_H

#include "support/common.h"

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

#endif
