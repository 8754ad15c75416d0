#include "demos/particles/models/user_step.h"

#include "base/common.h"
#include "demos/app/console.h"
#include "os/clock.h"

#define BLOCK_SIZE 256
#define CHECK_SECONDS 0.1

static via_status launch(via_function function, const simulation *simulation, uint32_t count,
                         float time)
{
    const via_nbody *bodies = &simulation->bodies;
    float time_step = simulation_time_step(simulation);
    via_argument arguments[] = {VIA_VALUE(bodies->positions), VIA_VALUE(bodies->velocities),
                                VIA_VALUE(count), VIA_VALUE(time), VIA_VALUE(time_step)};
    return via_launch(simulation->bridge, &VIA_DESC(via_launch_desc, .function = function,
                                                    .grid = {(count + BLOCK_SIZE - 1) / BLOCK_SIZE},
                                                    .block = {BLOCK_SIZE}, .arguments = arguments,
                                                    .argument_count = VIA_COUNT(arguments),
                                                    .stream = simulation->stream));
}

/* A launch on no particles shows whether the signature is right. */
static via_status load(user_step *step, const simulation *simulation)
{
    via_bridge *bridge = simulation->bridge;
    via_module module;
    via_function function;
    VIA_TRY(via_module_create(bridge,
                              &VIA_DESC(via_module_desc,
                                        .inputs = &(via_module_input){.path = step->path},
                                        .input_count = 1),
                              &module));

    via_status status = via_module_get_function(bridge, module, "step", &function);
    if (status == VIA_OK)
        status = launch(function, simulation, 0, 0);
    if (status != VIA_OK) {
        status = VIA_FAIL(status, "'%s': %s", step->path, via_error_message());
        return VIA_FIRST_FAILURE(status, via_module_destroy(bridge, module));
    }

    module = step->function.module;
    step->function = function;
    console_note("loaded '%s'", step->path);
    return via_module_destroy(bridge, module);
}

via_status user_step_open(const char *path, const simulation *simulation, user_step *step)
{
    *step = (user_step){.path = path, .loaded = via_file_inspect(path)};
    via_status status = load(step, simulation);
    if (status == VIA_ERROR_UNSUPPORTED)
        return VIA_FAIL(status, "--kernel cannot be used: %s", via_error_message());
    return status;
}

static bool same_version(via_file_info a, via_file_info b)
{
    return via_file_is_same(a, b) && a.size == b.size && a.modified_ns == b.modified_ns;
}

/* An editor may write in several steps, so a change counts once two checks agree. */
static bool has_changed(user_step *step)
{
    if (via_clock_seconds() < step->next_check)
        return false;
    step->next_check = via_clock_seconds() + CHECK_SECONDS;
    via_file_info now = via_file_inspect(step->path);
    if (now.kind == VIA_FILE_MISSING)
        return false;

    bool settled = same_version(now, step->seen) && !same_version(now, step->loaded);
    step->seen = now;
    if (settled)
        step->loaded = now;
    return settled;
}

via_status user_step_run(user_step *step, simulation *simulation)
{
    if (has_changed(step) && load(step, simulation) != VIA_OK)
        console_note("keeping the last good step: %s", via_error_message());

    double time = simulation->clock.time / simulation_time_unit(&simulation->settings);
    simulation_count_step(simulation);
    return launch(step->function, simulation, simulation->bodies.count, (float)time);
}
