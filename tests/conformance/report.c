#include "report.h"

#include <stdio.h>

static const char *const result_names[RESULT_KINDS] = {"pass", "fail", "skip"};

tally report_tally(const plan *plan)
{
    tally total = {0};
    for (const plan_item *item = plan->items; item < plan->items + plan->count; item++) {
        total.results[item->outcome.result]++;
        total.cuda_tested +=
            item->path->compute == VIA_COMPUTE_CUDA && item->outcome.result != RESULT_SKIP;
    }
    return total;
}

void report_progress(const plan *plan, size_t index)
{
    const plan_item *item = &plan->items[index];
    const plan_outcome *outcome = &item->outcome;
    bool first_of_path = index == 0 || item[-1].path != item->path;
    if (plan->options->json || (outcome->no_path && !first_of_path))
        return;

    if (first_of_path)
        printf("\n%s\n", item->path->name);
    if (outcome->no_path)
        printf("  not on this machine: %s\n", outcome->reason);
    else
        printf("  %3zu%%  %s  %-44s %5.2f s%s%s\n", 100 * (index + 1) / plan->count,
               outcome->result == RESULT_FAIL ? "FAIL" : result_names[outcome->result],
               item->one->name, outcome->seconds, outcome->reason[0] ? "  " : "", outcome->reason);
    (void)fflush(stdout);
}

void report_summary(const plan *plan, double seconds)
{
    tally total = report_tally(plan);
    printf("\n%zu passed, %zu failed, %zu skipped, in %.1f s with seed %" PRIu64 "\n",
           total.results[RESULT_PASS], total.results[RESULT_FAIL], total.results[RESULT_SKIP],
           seconds, plan->options->seed);

    for (const plan_item *item = plan->items; item < plan->items + plan->count; item++) {
        if (item->outcome.result == RESULT_FAIL)
            printf("FAIL %s on %s: %s\n", item->one->name, item->path->name, item->outcome.reason);
    }
}

void report_list(const plan *plan)
{
    for (const plan_item *item = plan->items; item < plan->items + plan->count; item++)
        printf("%-44s %s\n", item->one->name, item->path->name);
}

cJSON *report_json(const plan *plan, bool ran)
{
    cJSON *object = cJSON_CreateObject();
    cJSON *list = cJSON_AddArrayToObject(object, "cases");
    for (const plan_item *item = plan->items; list && item < plan->items + plan->count; item++) {
        cJSON *row = cJSON_CreateObject();
        cJSON_AddItemToArray(list, row);
        cJSON_AddStringToObject(row, "name", item->one->name);
        cJSON_AddStringToObject(row, "path", item->path->name);
        if (!ran)
            continue;
        cJSON_AddStringToObject(row, "result", result_names[item->outcome.result]);
        cJSON_AddStringToObject(row, "reason", item->outcome.reason);
        cJSON_AddNumberToObject(row, "seconds", item->outcome.seconds);
    }
    return object;
}
