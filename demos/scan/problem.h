/* A scan's input and result on the compute side, for the fast kernel. */
#ifndef DEMOS_SCAN_PROBLEM_H
#define DEMOS_SCAN_PROBLEM_H

#include "demos/app/options.h"
#include "demos/scan/values.h"

/* The bridge frees all that it holds. */
typedef struct problem {
    via_bridge *bridge;
    via_scanner scanner;
    via_scan_desc scan;
    bool generated;
    bool may_wrap;
    uint32_t seed;
} problem;

/* Values without data are generated. */
via_status problem_create(via_bridge *bridge, const options *options, const values *values,
                          problem *created);

/* Both only queue work. Values that were given stay as they are. */
via_status problem_change(const problem *problem, float time);
via_status problem_scan(const problem *problem);

/* Reads the result back and compares it with a sequential scan on the host. It warns if a sum has
 * wrapped. Destroy `result` after a failure too. */
via_status problem_check(const problem *problem, values *result, bool *wrapped);

void problem_warn_of_wrap(via_scalar type, uint64_t index);

#endif
