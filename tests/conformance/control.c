#include "control.h"

/* The hook is the bridge's private state: told that all work is finished, the ledger plans no
 * wait. The library has no switch for that. */
#include "interop/bridge.h"

#define STRONGEST 64
#define TRUE_RUNS 3
#define FAR_FUTURE (UINT64_C(1) << 62)

void control_drop_waits(const trial *trial, const race *race)
{
    for (uint32_t timeline = 0; race->sabotaged && timeline < VIA_TIMELINES; timeline++)
        trial->bridge->ledger.timelines[timeline].reached |= FAR_FUTURE;
}

void control_restore_waits(const trial *trial, const race *race)
{
    for (uint32_t timeline = 0; race->sabotaged && timeline < VIA_TIMELINES; timeline++)
        trial->bridge->ledger.timelines[timeline].reached &= ~FAR_FUTURE;
}

static via_status run_once(trial *trial, via_status (*run)(struct trial *trial, race *race),
                           race *race)
{
    VIA_TRY(run(trial, race));
    return trial_tidy(trial);
}

via_status control_race(trial *trial, via_status (*run)(struct trial *trial, race *race))
{
    race control = {.strength = 1, .sabotaged = true};
    for (; !control.stale && control.strength <= STRONGEST; control.strength *= 2)
        VIA_TRY(run_once(trial, run, &control));

    for (int i = 0; i < TRUE_RUNS; i++) {
        race real = {.strength = control.stale ? control.strength : 1};
        VIA_TRY(run_once(trial, run, &real));
        if (real.stale)
            return VIA_FAIL(VIA_ERROR_DRIVER, "a later access overtook an earlier one");
    }

    if (!control.stale)
        return trial_skip(trial, "proved nothing: the data was right without the wait too");
    return VIA_OK;
}
