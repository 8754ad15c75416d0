#include "supervisor.h"

#include "support/text.h"
#include "worker.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <stdio.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#define CASE_LIMIT_MS 120000

typedef struct child {
    pid_t process;
    int pipe;
} child;

static via_status start_child(const plan *plan, size_t first, size_t end, child *started)
{
    int ends[2];
    if (pipe2(ends, O_CLOEXEC) != 0)
        return VIA_FAIL(VIA_ERROR_FILE, "cannot make a pipe: %s", strerror(errno));

    (void)fflush(NULL);
    *started = (child){fork(), ends[0]};
    if (started->process == 0) {
        (void)prctl(PR_SET_PDEATHSIG, SIGKILL);
        (void)close(ends[0]);
        (void)dup2(STDERR_FILENO, STDOUT_FILENO);
        worker_run(plan->options, plan->items + first, end - first, ends[1]);
    }

    (void)close(ends[1]);
    if (started->process > 0)
        return VIA_OK;
    (void)close(ends[0]);
    return VIA_FAIL(VIA_ERROR_OUT_OF_MEMORY, "cannot start a process: %s", strerror(errno));
}

typedef enum news {
    NEWS_OUTCOME,
    NEWS_ENDED,
    NEWS_SILENCE
} news;

static news listen_to(const child *child, plan_outcome *outcome)
{
    struct pollfd wanted = {.fd = child->pipe, .events = POLLIN};
    int ready = 0;
    do
        ready = poll(&wanted, 1, CASE_LIMIT_MS);
    while (ready < 0 && errno == EINTR);

    if (ready <= 0)
        return NEWS_SILENCE;
    return read(child->pipe, outcome, sizeof *outcome) == sizeof *outcome ? NEWS_OUTCOME
                                                                          : NEWS_ENDED;
}

/* A child that ended badly or early fails the case that it was on. */
static void reap(const child *child, news last, bool early, plan_outcome *outcome)
{
    if (last == NEWS_SILENCE)
        (void)kill(child->process, SIGKILL);
    int status = 0;
    while (waitpid(child->process, &status, 0) < 0 && errno == EINTR)
        continue;
    (void)close(child->pipe);

    if (!early && (status == 0 || outcome->result == RESULT_FAIL))
        return;
    *outcome = (plan_outcome){.result = RESULT_FAIL};
    if (last == NEWS_SILENCE)
        VIA_FORMAT(outcome->reason, "hung: no result within %d s", CASE_LIMIT_MS / 1000);
    else if (WIFSIGNALED(status))
        VIA_FORMAT(outcome->reason, "crashed: %s", strsignal(WTERMSIG(status)));
    else
        VIA_FORMAT(outcome->reason, "its process ended with status %d", WEXITSTATUS(status));
}

/* False once the child is gone. */
static bool collect(const child *child, bool last_of_path, plan_outcome *outcome)
{
    news heard = listen_to(child, outcome);
    if (heard == NEWS_OUTCOME && !last_of_path && outcome->result != RESULT_FAIL)
        return true;

    plan_outcome ignored;
    bool early = heard != NEWS_OUTCOME;
    while (heard == NEWS_OUTCOME)
        heard = listen_to(child, &ignored);
    reap(child, heard, early, outcome);
    return false;
}

via_status supervise(plan *plan, void (*progress)(const struct plan *plan, size_t index))
{
    for (size_t next = 0; next < plan->count;) {
        size_t end = next;
        while (end < plan->count && plan->items[end].path == plan->items[next].path)
            end++;

        child child;
        VIA_TRY(start_child(plan, next, end, &child));
        for (bool alive = true; alive; next++) {
            alive = collect(&child, next + 1 == end, &plan->items[next].outcome);
            progress(plan, next);
        }
    }
    return VIA_OK;
}
