#include "tests/conformance/runner/worker.h"

#include "base/text.h"
#include "demos/app/console.h"
#include "os/clock.h"
#include "tests/conformance/fixture/system.h"
#include "tests/conformance/monitor/monitor.h"
#include "tests/conformance/runtime/runtimes.h"

#include <stdatomic.h>
#include <stdlib.h>

/* It goes to another process, so no pointer in it is valid there. */
typedef struct assignment {
    via_bridge_desc desc;
    runtime_kind runtime;
    uint64_t seed;
    bool thorough;
    bool alone;
    size_t count;
    uint32_t cases[]; /* for case_at */
} assignment;

static atomic_flag validation_reported = ATOMIC_FLAG_INIT;
static char first_validation_message[VIA_MESSAGE_SIZE];

static void note_validation(void *user, via_log_level level, const char *message)
{
    const fixture *fixture = user;
    if (level != VIA_LOG_VALIDATION || (fixture->tolerated && strstr(message, fixture->tolerated)))
        return;
    if (!atomic_flag_test_and_set(&validation_reported))
        VIA_FORMAT(first_validation_message, "%s", message);
}

static via_status open_path(const assignment *work, fixture *fixture)
{
    via_bridge_desc desc = work->desc;
    desc.log = note_validation;
    desc.log_user = fixture;
    bool own_process = case_at(work->cases[0])->needs & NEEDS_OWN_PROCESS;
    if (!own_process)
        VIA_TRY(monitor_install());
    if (work->runtime)
        VIA_TRY(runtime_describe(work->runtime, &desc));
    fixture->desc = desc;
    if (own_process)
        return VIA_OK;

    if (desc.api == VIA_API_OPENGL)
        VIA_TRY(via_gl_headless_create(desc.display_device ? desc.display_device : desc.device,
                                       &fixture->headless));
    return fixture_open(&desc, fixture);
}

static plan_outcome outcome_of(plan_result result)
{
    plan_outcome outcome = {.result = result};
    if (result != RESULT_PASS)
        VIA_FORMAT(outcome.reason, "%s", via_error_message());
    return outcome;
}

/* A case's random numbers depend on the seed and its name alone, so a filtered run repeats it. */
static uint64_t seed_of(uint64_t seed, const char *name)
{
    for (; *name != '\0'; name++)
        seed = seed * 131 + (uint8_t)*name;
    return seed;
}

/* With its last bridge gone, the library must hold nothing. */
static via_status close_path(fixture *fixture)
{
    VIA_TRY(fixture_close(fixture));
    return monitor_compare((holdings){.counts[HELD_FILES] = -1});
}

static plan_outcome run_case(uint64_t seed, const fixture_case *one, fixture *fixture, bool last)
{
    double start = via_clock_seconds();
    fixture->random = seed_of(seed, one->name);
    fixture->skipped = false;
    fixture->tolerated = NULL;
    fixture->note[0] = '\0';

    via_status status = one->run(fixture);
    plan_outcome outcome = outcome_of(fixture->skipped   ? RESULT_SKIP
                                      : status == VIA_OK ? RESULT_PASS
                                                         : RESULT_FAIL);
    outcome.no_path = fixture->no_path;
    if (outcome.result != RESULT_FAIL &&
        (last ? close_path(fixture) : fixture_tidy(fixture)) != VIA_OK)
        outcome = outcome_of(RESULT_FAIL);

    if (first_validation_message[0] != '\0') {
        (void)via_error_set(VIA_ERROR_DRIVER, "%s", first_validation_message);
        outcome = outcome_of(RESULT_FAIL);
    }
    if (outcome.result == RESULT_PASS)
        VIA_FORMAT(outcome.reason, "%s", fixture->note);
    outcome.seconds = via_clock_seconds() - start;
    return outcome;
}

static void run_cases(via_os_handle pipe, const void *argument)
{
    static fixture fixture;
    const assignment *work = argument;
    fixture.thorough = work->thorough;
    fixture.alone = work->alone;
    (void)system_limit_files(-1); /* some drivers keep one open for each shared allocation */

    via_status status = open_path(work, &fixture);
    bool absent = !fixture.bridge && fixture_path_is_absent(status);
    plan_outcome outcome = outcome_of(absent ? RESULT_SKIP : RESULT_FAIL);
    outcome.no_path = absent;

    for (size_t i = 0; i < work->count; i++) {
        if (status == VIA_OK)
            outcome = run_case(work->seed, case_at(work->cases[i]), &fixture, i + 1 == work->count);
        via_worker_send(pipe, &outcome, sizeof outcome);
        if (outcome.result == RESULT_FAIL || fixture.queue_stuck)
            return;
    }

    /* Unlike a return, this runs the leak checker, and the drivers' exit handlers. */
    exit(EXIT_SUCCESS);
}

via_status worker_start(const plan *plan, size_t first, size_t end, via_worker *worker)
{
    size_t size = sizeof(assignment) + (end - first) * sizeof(uint32_t);
    assignment *work = calloc(size, 1);
    if (!work)
        return VIA_NO_MEMORY("a list of cases");

    const plan_path *path = plan->items[first].path;
    *work = (assignment){console_bridge_desc(plan->options),
                         (runtime_kind)plan->options->runtime,
                         plan->options->seed,
                         plan->options->thorough,
                         plan->jobs == 1,
                         end - first};
    work->desc.compute = path->compute;
    work->desc.api = path->api;
    work->desc.transport = path->transport;
    work->desc.semaphores = path->semaphores;
    for (size_t i = 0; i < work->count; i++) {
        while (case_at(work->cases[i]) != plan->items[first + i].one)
            work->cases[i]++;
    }

    via_status status = via_worker_start(worker, run_cases, work, size);
    free(work);
    return status;
}
