/* The child process that runs cases. */
#ifndef CONFORMANCE_RUNNER_WORKER_H
#define CONFORMANCE_RUNNER_WORKER_H

#include "tests/conformance/runner/plan.h"

/* Runs items of one path, and writes each outcome to the pipe. It ends the process after the last
 * or after a failure, which may have left anything behind. */
_Noreturn void worker_run(const plan *plan, size_t first, size_t end, int pipe);

#endif
