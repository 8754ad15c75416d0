/* The one thread on which every preview's view lives. It runs while anyone holds it. */
#ifndef VIA_PREVIEW_THREAD_H
#define VIA_PREVIEW_THREAD_H

#include <viaduct/base.h>

/* Something that the thread does sixty times a second. */
typedef struct via_chore {
    void (*run)(void *user);
    void *user;
    struct via_chore *next;
} via_chore;

via_status via_thread_hold(void);
void via_thread_release(void);

/* Runs `errand` on the thread, and returns its status and message. The limit is on its start. */
via_status via_thread_run(via_status (*errand)(void *user), void *user, uint32_t timeout_ms);

/* Only an errand calls these. Removing accepts a chore that was never added. */
void via_thread_add_chore(via_chore *chore);
void via_thread_remove_chore(const via_chore *chore);

#endif
