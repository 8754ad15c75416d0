#include "os/thread.h"

#include "base/common.h"

#include <pthread.h>
#include <sched.h>
#include <signal.h>

_Static_assert(PTHREAD_ONCE_INIT == 0 && sizeof(pthread_once_t) <= sizeof(via_once),
               "a zeroed via_once must be a pthread_once_t");

/* The signals that a fault raises stay unblocked, or the host's crash handlers would not run. */
bool via_thread_create(via_thread *thread, void *(*run)(void *), void *argument)
{
    static const int faults[] = {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGTRAP, SIGSYS};
    sigset_t blocked;
    sigset_t before;
    (void)sigfillset(&blocked);
    for (size_t i = 0; i < VIA_COUNT(faults); i++)
        (void)sigdelset(&blocked, faults[i]);

    pthread_t native = 0;
    (void)pthread_sigmask(SIG_BLOCK, &blocked, &before);
    bool started = pthread_create(&native, NULL, run, argument) == 0;
    (void)pthread_sigmask(SIG_SETMASK, &before, NULL);
    thread->opaque = (uintptr_t)native;
    return started;
}

void via_thread_join(via_thread thread)
{
    (void)pthread_join((pthread_t)thread.opaque, NULL);
}

void via_thread_detach(via_thread thread)
{
    (void)pthread_detach((pthread_t)thread.opaque);
}

via_thread_id via_thread_current_id(void)
{
    return (via_thread_id)pthread_self();
}

void via_thread_yield(void)
{
    (void)sched_yield();
}

void via_once_run(via_once *once, void (*run)(void))
{
    (void)pthread_once((pthread_once_t *)once, run);
}
