/* A run's results, as text and as JSON. */
#ifndef CONFORMANCE_RUNNER_REPORT_H
#define CONFORMANCE_RUNNER_REPORT_H

#include "tests/conformance/runner/plan.h"

#include <cjson/cJSON.h>

typedef struct tally {
    size_t results[RESULT_KINDS];
    size_t count;
    size_t cuda_tested;
    double seconds;
} tally;

/* Of one path or, for NULL, of all. */
tally report_tally(const plan *plan, const plan_path *path);

void report_header(const plan *plan);
void report_progress(const plan *plan, size_t index);
void report_summary(const plan *plan, double seconds);
void report_list(const plan *plan);

/* Without `ran`, the cases have no results. */
cJSON *report_json(const plan *plan, bool ran);

#endif
