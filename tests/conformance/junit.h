/* A run's results as JUnit XML, with one suite for each path. */
#ifndef CONFORMANCE_JUNIT_H
#define CONFORMANCE_JUNIT_H

#include "plan.h"

via_status junit_write(const plan *plan, const char *path);

#endif
