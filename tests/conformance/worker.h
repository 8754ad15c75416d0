/* The child process that runs cases. */
#ifndef CONFORMANCE_WORKER_H
#define CONFORMANCE_WORKER_H

#include "plan.h"

/* Runs items of one path, and writes each outcome to the pipe. It ends the process after the last
 * or after a failure, which may have left anything behind. */
_Noreturn void worker_run(const plan *plan, size_t first, size_t end, int pipe);

#endif
