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

#endif
