#include "tests/conformance/runner/worker.h"

#include "base/text.h"
#include "demos/app/console.h"
#include "os/clock.h"
#include "tests/conformance/monitor/monitor.h"

#include <stdatomic.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <unistd.h>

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

static via_status open_path(const options *options, const plan_item *first, fixture *fixture)
{
    const plan_path *path = first->path;
    via_bridge_desc desc = console_bridge_desc(options);
    desc.compute = path->compute;
    desc.api = path->api;
    desc.transport = path->transport;
    desc.semaphores = path->semaphores;
    desc.log = note_validation;
    desc.log_user = fixture;
    fixture->desc = desc;
    if (first->one->needs & NEEDS_OWN_PROCESS)
        return VIA_OK;

    VIA_TRY(monitor_install());
    if (path->api == VIA_API_OPENGL)
        VIA_TRY(via_egl_create(desc.device, &fixture->egl));
    return fixture_open(&desc, fixture);
}

static bool path_is_absent(const fixture *fixture, via_status status)
{
    return !fixture->bridge && status >= VIA_ERROR_NO_CUDA && status < VIA_ERROR_OUT_OF_MEMORY;
}

static plan_outcome outcome_of(plan_result result)
{
    plan_outcome outcome = {.result = result};
    if (result != RESULT_PASS)
        VIA_FORMAT(outcome.reason, "%s", via_error_message());
    return outcome;
}

/* A case's random numbers depend on the seed and its name alone, so a filtered run repeats it. */
static uint64_t seed_of(const options *options, const char *name)
{
    uint64_t seed = options->seed;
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

static plan_outcome run_case(const options *options, const fixture_case *one, fixture *fixture,
                             bool last)
{
    double start = via_clock_seconds();
    fixture->random = seed_of(options, one->name);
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

/* Some drivers keep a file open for each shared allocation. */
static void allow_many_files(void)
{
    struct rlimit limit;
    if (getrlimit(RLIMIT_NOFILE, &limit) == 0)
        (void)setrlimit(RLIMIT_NOFILE, &(struct rlimit){limit.rlim_max, limit.rlim_max});
}

void worker_run(const plan *plan, size_t first, size_t end, int pipe)
{
    static fixture fixture;
    const options *options = plan->options;
    const plan_item *items = plan->items;
    fixture.thorough = options->thorough;
    fixture.alone = plan->jobs == 1;
    allow_many_files();

    via_status status = open_path(options, &items[first], &fixture);
    plan_outcome outcome = outcome_of(path_is_absent(&fixture, status) ? RESULT_SKIP : RESULT_FAIL);
    outcome.no_path = outcome.result == RESULT_SKIP;

    for (size_t i = first; i < end; i++) {
        if (status == VIA_OK)
            outcome = run_case(options, items[i].one, &fixture, i + 1 == end);
        if (write(pipe, &outcome, sizeof outcome) != sizeof outcome)
            _exit(EXIT_FAILURE);
        if (outcome.result == RESULT_FAIL)
            _exit(EXIT_SUCCESS);
    }

    /* Unlike _exit, this runs the leak checker. */
    exit(EXIT_SUCCESS);
}
