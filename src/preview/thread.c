#include "preview/thread.h"

#include "support/clock.h"
#include "support/common.h"
#include "support/text.h"

#include <pthread.h>
#include <sched.h>
#include <stdatomic.h>
#include <unistd.h>

#define CHORE_PERIOD_NS (VIA_NS_PER_SECOND / 60)
#define SPIN_NS (500 * VIA_NS_PER_US) /* waking a thread can take longer than drawing a frame */

/* It lies on its caller's stack. */
typedef struct errand {
    via_status (*run)(void *user);
    void *user;
    bool started;
    bool done;
    via_status status;
    char message[VIA_MESSAGE_SIZE];
    struct errand *next;
} errand;

static pthread_mutex_t lifetime_lock = PTHREAD_MUTEX_INITIALIZER;
static unsigned holders;
static pthread_t thread;
static _Atomic pid_t process; /* in which the thread runs, or 0 */

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static pthread_cond_t changed = PTHREAD_COND_INITIALIZER;
static atomic_uint changes;
static errand *errands;
static bool stopping;

static via_chore *chores; /* the thread's own */
static _Thread_local bool is_the_thread;

/* Each of these may return early. `since_ns` is when the caller began to wait. */
static void sleep_until(uint64_t time_ns)
{
    struct timespec time = {(time_t)(time_ns / VIA_NS_PER_SECOND),
                            (long)(time_ns % VIA_NS_PER_SECOND)};
    if (time_ns == UINT64_MAX)
        pthread_cond_wait(&changed, &lock);
    else
        (void)pthread_cond_clockwait(&changed, &lock, CLOCK_MONOTONIC, &time);
}

static void wait_until(uint64_t time_ns, uint64_t since_ns)
{
    if (via_clock_ns() - since_ns >= SPIN_NS) {
        sleep_until(time_ns);
        return;
    }
    unsigned seen = changes;
    pthread_mutex_unlock(&lock);
    while (changes == seen && via_clock_ns() - since_ns < SPIN_NS)
        sched_yield();
    pthread_mutex_lock(&lock);
}

static void announce(void)
{
    changes++;
    pthread_cond_broadcast(&changed);
}

static void run_first_errand(void)
{
    errand *first = errands;
    errands = first->next;
    first->started = true;

    pthread_mutex_unlock(&lock);
    first->status = first->run(first->user);
    if (first->status != VIA_OK)
        VIA_FORMAT(first->message, "%s", via_error_message());
    pthread_mutex_lock(&lock);

    first->done = true;
    announce();
}

static void run_chores(void)
{
    pthread_mutex_unlock(&lock);
    for (const via_chore *chore = chores; chore; chore = chore->next)
        chore->run(chore->user);
    pthread_mutex_lock(&lock);
}

/* Errands and chores take turns, so that neither starves the other. */
static void *serve(void *unused)
{
    uint64_t due = 0;
    uint64_t last_errand = 0;
    is_the_thread = true;
    pthread_mutex_lock(&lock);
    while (!stopping) {
        if (errands) {
            run_first_errand();
            last_errand = via_clock_ns();
        } else {
            wait_until(chores ? due : UINT64_MAX, last_errand);
        }

        if (chores && via_clock_ns() >= due) {
            due = VIA_MAX(due + CHORE_PERIOD_NS, via_clock_ns());
            run_chores();
        }
    }
    stopping = false;
    pthread_mutex_unlock(&lock);
    return unused;
}

static via_status check_caller(void)
{
    pid_t owner = process;
    if (owner != 0 && owner != getpid())
        return VIA_FAIL(VIA_ERROR_UNSUPPORTED,
                        "this process was forked from one with a preview, whose thread it lacks; "
                        "start it afresh instead");
    if (is_the_thread)
        return VIA_FAIL(VIA_ERROR_INVALID_ARGUMENT, "a visitor must not call a preview");
    return VIA_OK;
}

via_status via_thread_hold(void)
{
    VIA_TRY(check_caller());
    pthread_mutex_lock(&lifetime_lock);
    bool running = holders != 0 || pthread_create(&thread, NULL, serve, NULL) == 0;
    holders += running;
    process = running ? getpid() : 0;
    pthread_mutex_unlock(&lifetime_lock);
    return running ? VIA_OK : VIA_NO_MEMORY("the previews' thread");
}

void via_thread_release(void)
{
    pthread_mutex_lock(&lifetime_lock);
    if (--holders == 0) {
        pthread_mutex_lock(&lock);
        stopping = true;
        announce();
        pthread_mutex_unlock(&lock);
        pthread_join(thread, NULL);
        process = 0;
    }
    pthread_mutex_unlock(&lifetime_lock);
}

/* The link that leads to `one`, or with NULL the last. */
static errand **link_to(const errand *one)
{
    errand **link = &errands;
    while (*link != one)
        link = &(*link)->next;
    return link;
}

via_status via_thread_run(via_status (*run)(void *user), void *user, uint32_t timeout_ms)
{
    VIA_TRY(check_caller());
    errand mine = {.run = run, .user = user};
    uint64_t start = via_clock_ns();
    uint64_t limit = start + timeout_ms * VIA_NS_PER_MS;

    pthread_mutex_lock(&lock);
    *link_to(NULL) = &mine;
    announce();
    while (!mine.started && via_clock_ns() < limit)
        wait_until(limit, start);
    if (!mine.started)
        *link_to(&mine) = mine.next;
    while (mine.started && !mine.done)
        wait_until(UINT64_MAX, start);
    pthread_mutex_unlock(&lock);

    /* NOLINTBEGIN(clang-analyzer-core.StackAddressEscape): the errand has left the list */
    if (!mine.started)
        return VIA_FAIL(VIA_ERROR_TIMEOUT,
                        "waited %u ms for the previews' thread; the display may have stopped",
                        timeout_ms);
    return mine.status == VIA_OK ? VIA_OK : via_error_set(mine.status, "%s", mine.message);
    /* NOLINTEND(clang-analyzer-core.StackAddressEscape) */
}

void via_thread_add_chore(via_chore *chore)
{
    chore->next = chores;
    chores = chore;
}

void via_thread_remove_chore(const via_chore *chore)
{
    via_chore **link = &chores;
    while (*link && *link != chore)
        link = &(*link)->next;
    if (*link)
        *link = chore->next;
}
