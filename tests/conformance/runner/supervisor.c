#include "tests/conformance/runner/supervisor.h"

#include "base/text.h"
#include "os/clock.h"
#include "tests/conformance/runner/worker.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <stdio.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#define CASE_LIMIT_SECONDS 120
#define LONG_CASE_LIMIT_SECONDS 3600
#define LOOK_MS 200

/* A child at work on the items of one path. */
typedef struct job {
    pid_t process; /* 0 while there is none */
    int pipe;
    size_t next;
    size_t stop; /* where the present child's items end */
    size_t end;
    bool has_outcome; /* `next` has a result, and waits only for the child's exit status */
    double deadline;
} job;

via_status supervisor_fork(int *pipe, pid_t *process)
{
    int ends[2];
    if (pipe2(ends, O_CLOEXEC) != 0)
        return VIA_FAIL(VIA_ERROR_FILE, "cannot make a pipe: %s", strerror(errno));

    (void)fflush(NULL);
    *process = fork();
    if (*process == 0) {
        (void)prctl(PR_SET_PDEATHSIG, SIGKILL);
        (void)dup2(STDERR_FILENO, STDOUT_FILENO);
    }

    *pipe = ends[*process == 0];
    (void)close(ends[*process != 0]);
    if (*process >= 0)
        return VIA_OK;
    (void)close(*pipe);
    return VIA_FAIL(VIA_ERROR_OUT_OF_MEMORY, "cannot start a process: %s", strerror(errno));
}

static int limit_of(const plan *plan)
{
    return plan->options->thorough ? LONG_CASE_LIMIT_SECONDS : CASE_LIMIT_SECONDS;
}

static bool shares_a_process(const plan_item *item)
{
    return !(item->one->needs & NEEDS_OWN_PROCESS);
}

static via_status start_child(const plan *plan, job *job)
{
    job->stop = job->next + 1;
    while (job->stop < job->end && shares_a_process(&plan->items[job->next]) &&
           shares_a_process(&plan->items[job->stop]))
        job->stop++;

    VIA_TRY(supervisor_fork(&job->pipe, &job->process));
    if (job->process == 0)
        worker_run(plan, job->next, job->stop, job->pipe);
    job->deadline = via_clock_seconds() + limit_of(plan);
    job->has_outcome = false;
    return VIA_OK;
}

/* A child that ended badly or early fails the case that it was on. */
static void reap(const plan *plan, job *job, bool hung)
{
    if (hung)
        (void)kill(job->process, SIGKILL);
    int status = 0;
    while (waitpid(job->process, &status, 0) < 0 && errno == EINTR)
        continue;
    (void)close(job->pipe);
    job->process = 0;

    plan_outcome *outcome = &plan->items[job->next].outcome;
    if (job->has_outcome && (status == 0 || outcome->result == RESULT_FAIL))
        return;
    *outcome = (plan_outcome){.result = RESULT_FAIL};
    if (hung)
        VIA_FORMAT(outcome->reason, "hung: no result within %d s", limit_of(plan));
    else if (WIFSIGNALED(status))
        VIA_FORMAT(outcome->reason, "crashed: %s", strsignal(WTERMSIG(status)));
    else
        VIA_FORMAT(outcome->reason, "its process ended with status %d", WEXITSTATUS(status));
}

/* Returns whether the job's next item is settled. */
static bool poll_job(const plan *plan, job *job, bool readable)
{
    plan_outcome heard;
    if (!readable && via_clock_seconds() < job->deadline)
        return false;
    if (!readable || read(job->pipe, &heard, sizeof heard) != sizeof heard) {
        reap(plan, job, !readable);
        return true;
    }

    plan->items[job->next].outcome = heard;
    job->deadline = via_clock_seconds() + limit_of(plan);
    job->has_outcome = job->next + 1 == job->stop || heard.result == RESULT_FAIL;
    return !job->has_outcome;
}

/* Gives an idle job the rest of its path, or the next path. */
static via_status assign_work(const plan *plan, job *job, size_t *untaken)
{
    if (job->next == job->end) {
        job->next = *untaken;
        while (*untaken < plan->count && plan->items[*untaken].path == plan->items[job->next].path)
            ++*untaken;
        job->end = *untaken;
    }
    return job->next < job->end ? start_child(plan, job) : VIA_OK;
}

via_status supervise(plan *plan, void (*progress)(const struct plan *plan, size_t index))
{
    job jobs[PLAN_PATHS] = {0};
    size_t untaken = 0;
    while (plan->settled < plan->count) {
        struct pollfd pipes[PLAN_PATHS];
        for (size_t i = 0; i < plan->jobs; i++) {
            if (jobs[i].process == 0)
                VIA_TRY(assign_work(plan, &jobs[i], &untaken));
            pipes[i] = (struct pollfd){jobs[i].process ? jobs[i].pipe : -1, POLLIN, 0};
        }

        (void)poll(pipes, plan->jobs, LOOK_MS);
        for (size_t i = 0; i < plan->jobs; i++) {
            if (jobs[i].process == 0 || !poll_job(plan, &jobs[i], pipes[i].revents != 0))
                continue;
            plan->settled++;
            progress(plan, jobs[i].next++);
        }
    }
    return VIA_OK;
}
