#include "control.h"

/* The hook is the bridge's private state: told that all work is finished, the ledger plans no
 * wait. The library has no switch for that. */
#include "gl/side.h"

#define STRONGEST 64
#define TRUE_RUNS 3
#define FAR_FUTURE (UINT64_C(1) << 62)

/* Where the driver orders the sides, it is told of the relay instead of the true stream. */
static const via_graphics_ops *true_ops;
static via_gl_ops misleading_ops;

static via_status map_on_relay(via_graphics_side *side, const via_batch *batch, via_stream stream)
{
    (void)stream;
    return true_ops->map(side, batch, ((via_gl_side *)side)->bridge->relay);
}

static via_status unmap_on_relay(via_graphics_side *side, const via_batch *batch, via_stream stream)
{
    (void)stream;
    return true_ops->unmap(side, batch, ((via_gl_side *)side)->bridge->relay);
}

void control_drop_waits(const trial *trial, const race *race)
{
    via_bridge *bridge = trial->bridge;
    if (!race->sabotaged)
        return;
    for (uint32_t timeline = 0; timeline < VIA_TIMELINES; timeline++)
        bridge->ledger.timelines[timeline].reached |= FAR_FUTURE;

    true_ops = bridge->graphics->ops;
    if (true_ops->map) {
        misleading_ops = *(const via_gl_ops *)true_ops;
        misleading_ops.graphics.map = map_on_relay;
        misleading_ops.graphics.unmap = unmap_on_relay;
        bridge->graphics->ops = &misleading_ops.graphics;
    }
}

void control_restore_waits(const trial *trial, const race *race)
{
    if (!race->sabotaged)
        return;

    via_ledger *ledger = &trial->bridge->ledger;
    for (uint32_t index = 0; index < VIA_TIMELINES; index++) {
        via_timeline *timeline = &ledger->timelines[index];
        bool instant = ledger->instant && via_timeline_side(index) == VIA_SIDE_GRAPHICS;
        timeline->reached = instant ? timeline->submitted : timeline->reached & ~FAR_FUTURE;
    }
    trial->bridge->graphics->ops = true_ops;
}

static via_status run_once(trial *trial, via_status (*run)(struct trial *trial, race *race),
                           race *race)
{
    VIA_TRY(run(trial, race));
    VIA_TRY(via_stream_wait(trial->bridge, trial->stream));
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

uint32_t control_set_timeout(const trial *trial, uint32_t timeout_ms)
{
    uint32_t before = trial->bridge->info.timeout_ms;
    trial->bridge->info.timeout_ms = timeout_ms;
    return before;
}
