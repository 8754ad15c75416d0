/* A run's results as JUnit XML, with one suite for each path. */
#ifndef CONFORMANCE_RUNNER_JUNIT_H
#define CONFORMANCE_RUNNER_JUNIT_H

#include "tests/conformance/runner/plan.h"

via_status junit_write(const plan *plan, const char *path);

#endif
