#include "demos/info/child.h"

#include "os/clock.h"
#include "tests/conformance/runner/supervisor.h"

#include <poll.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#define POLL_MS 100
#define EXIT_LIMIT_MS 5000 /* a process that is stuck in a kernel driver outlasts SIGKILL */

via_status child_start(child *started, void (*body)(int pipe, void *state), void *state)
{
    /* If it were inherited as ignored, the child's status would be lost. */
    (void)signal(SIGCHLD, SIG_DFL);

    child created = {0};
    VIA_TRY(supervisor_fork(&created.pipe, &created.process));
    if (created.process == 0) {
        body(created.pipe, state);
        _exit(EXIT_SUCCESS);
    }
    *started = created;
    return VIA_OK;
}

void child_send(int pipe, const cJSON *value)
{
    char *text = cJSON_PrintUnformatted(value);
    size_t size = text ? strlen(text) : 0;
    if (!text || write(pipe, &size, sizeof size) != sizeof size ||
        write(pipe, text, size) != (ssize_t)size)
        _exit(EXIT_FAILURE);
    cJSON_free(text);
}

/* Returns the wait status. A process that has already ended keeps its own. */
static int kill_and_wait(child *child)
{
    int status = 0;
    via_deadline deadline = via_deadline_after(EXIT_LIMIT_MS);
    (void)kill(child->process, SIGKILL);
    while (waitpid(child->process, &status, WNOHANG) == 0 && via_deadline_pause(&deadline))
        continue;

    (void)close(child->pipe);
    child->process = 0;
    return status;
}

void child_stop(child *child)
{
    if (child->process != 0)
        (void)kill_and_wait(child);
}

static via_status explain_exit(child *child)
{
    int status = kill_and_wait(child);
    if (WIFSIGNALED(status))
        return VIA_FAIL(VIA_ERROR_DRIVER, "crashed (%s)", strsignal(WTERMSIG(status)));
    return VIA_FAIL(VIA_ERROR_DRIVER, "ended its process with status %d", WEXITSTATUS(status));
}

static via_status read_all(child *child, uint32_t limit_seconds, void *bytes, size_t size)
{
    double deadline = via_clock_seconds() + limit_seconds;
    for (size_t done = 0; done < size;) {
        if (poll(&(struct pollfd){child->pipe, POLLIN, 0}, 1, POLL_MS) > 0) {
            ssize_t count = read(child->pipe, (char *)bytes + done, size - done);
            if (count <= 0)
                return explain_exit(child);
            done += (size_t)count;
        } else if (via_clock_seconds() > deadline) {
            return VIA_FAIL(VIA_ERROR_TIMEOUT, "hung (no result within %u s)", limit_seconds);
        }
    }
    return VIA_OK;
}

static via_status read_value(child *child, uint32_t limit_seconds, cJSON **value)
{
    size_t size = 0;
    VIA_TRY(read_all(child, limit_seconds, &size, sizeof size));
    char *text = calloc(size + 1, 1);
    via_status status = text ? read_all(child, limit_seconds, text, size) : VIA_OK;
    *value = text && status == VIA_OK ? cJSON_Parse(text) : NULL;
    free(text);

    VIA_TRY(status);
    return *value ? VIA_OK : VIA_FAIL(VIA_ERROR_OUT_OF_MEMORY, "ran out of host memory");
}

via_status child_receive(child *child, uint32_t limit_seconds, cJSON **value)
{
    via_status status = read_value(child, limit_seconds, value);
    if (status != VIA_OK)
        child_stop(child);
    return status;
}
