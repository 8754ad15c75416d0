#include "demos/particles/models/gravity.h"

#include "base/text.h"
#include "demos/app/console.h"
#include "demos/app/memory_budget.h"
#include "demos/particles/palette.h"

#include <inttypes.h>

#define MOST_PARTICLES INT32_MAX
#define PARTICLES_PER_ROOT_OF_MULTIPROCESSORS 8192
#define PARTICLES_PER_ROOT_OF_THREADS 4096
#define COUNT_GRAIN 512
#define SLOW_FACTOR_FOR_DIRECT 8 /* times the count that stays interactive */
#define SLOW_FACTOR_FOR_TREE 64
#define SNAPSHOTS 4
#define MOST_STEPS 0x1p53
#define STEP_ROUNDING 1e-4 /* of a step, by which a sum of many steps may miss a time */

#define CAMERA_PITCH 0.95F
#define SPARSE_COUNT 100000 /* below this, particles that do not glow are drawn larger */
#define FASTEST_SHOWN 2     /* times the typical speed */

uint64_t gravity_usual_count(const via_bridge *bridge)
{
    const via_bridge_info *info = via_bridge_get_info(bridge);
    double per_root = (info->capabilities & VIA_CAPABILITY_HOST_KERNELS)
                          ? PARTICLES_PER_ROOT_OF_THREADS
                          : PARTICLES_PER_ROOT_OF_MULTIPROCESSORS;
    return (uint64_t)(per_root * sqrt(info->compute_units)) / COUNT_GRAIN * COUNT_GRAIN;
}

uint64_t gravity_bearable_count(const via_bridge *bridge, const scene *scene)
{
    gravity_method method = scene->settings.method;
    method = method != 0 ? method : simulation_usual_method(bridge, scene->count);
    return gravity_usual_count(bridge) *
           (method == GRAVITY_TREE ? SLOW_FACTOR_FOR_TREE : SLOW_FACTOR_FOR_DIRECT);
}

via_status gravity_check_count(const via_bridge *bridge, uint64_t count)
{
    VIA_TRY(memory_budget_check(
        bridge, count, "particles",
        SIMULATION_BYTES_PER_PARTICLE + SNAPSHOTS * sizeof(via_point) + CHECKPOINT_BYTES_ON_COMPUTE,
        SCENE_BYTES_PER_PARTICLE + CHECKPOINT_BYTES_ON_HOST + 3 * sizeof(via_vector)));
    if (count > MOST_PARTICLES)
        return VIA_FAIL(VIA_ERROR_LIMIT, "a scene holds at most %d particles", MOST_PARTICLES);
    return VIA_OK;
}

static via_status step(model *base)
{
    gravity *gravity = (struct gravity *)base;
    if (gravity->steps_ahead != 0) {
        gravity->steps_ahead--;
        return VIA_OK;
    }

    VIA_TRY(gravity->user_step.path ? user_step_run(&gravity->user_step, &gravity->simulation)
                                    : simulation_step(&gravity->simulation));
    return checkpoints_offer(&gravity->history->checkpoints, &gravity->simulation);
}

static via_status reset(model *base)
{
    gravity *gravity = (struct gravity *)base;
    VIA_TRY(checkpoints_wait(&gravity->history->checkpoints));
    checkpoints_forget(&gravity->history->checkpoints);
    gravity->steps_ahead = 0;
    VIA_TRY(simulation_load(&gravity->simulation, gravity->scene));
    return simulation_find_forces(&gravity->simulation);
}

static size_t list_figures(const model *base, model_figure figures[MODEL_FIGURES])
{
    const simulation *simulation = &((const gravity *)base)->simulation;
    const gravity_settings *settings = &simulation->settings;
    unit_name time = units_time_suffix(&settings->units);
    const char *length = units_name(&settings->units, DIMENSION_LENGTH);
    figures[0].name = "time";
    VIA_FORMAT(figures[0].text, "%.5g%s", simulation->clock.time, time.text);
    figures[1].name = "time step";
    VIA_FORMAT(figures[1].text, "%.3g%s", settings->time_step, time.text);
    figures[2].name = "softening";
    VIA_FORMAT(figures[2].text, "%.3g%s%s", settings->softening, length[0] ? " " : "", length);
    figures[3].name = "gravity";
    VIA_FORMAT(figures[3].text, "%s", gravity_method_name(settings->method));
    return ((const gravity *)base)->user_step.path ? 2 : 4;
}

static void report_units(const units *units, cJSON *report)
{
    static const char *const names[DIMENSIONS] = {"length_in_m", "mass_in_kg", "speed_in_m_per_s"};
    cJSON_AddNumberToObject(report, "G", units_constant(units));
    if (units->in_si[DIMENSION_LENGTH] == 0)
        return;

    cJSON *object = cJSON_AddObjectToObject(report, "units");
    for (size_t i = 0; i < DIMENSIONS; i++)
        cJSON_AddNumberToObject(object, names[i], units->in_si[i]);
    cJSON_AddNumberToObject(object, "time_in_s",
                            units->in_si[DIMENSION_LENGTH] / units->in_si[DIMENSION_SPEED]);
}

static via_status report(model *base, cJSON *report)
{
    const gravity *gravity = (struct gravity *)base;
    const simulation *simulation = &gravity->simulation;
    const gravity_history *history = gravity->history;
    if (history->checkpoints.files != 0)
        cJSON_AddStringToObject(report, "saved", history->checkpoints.last_file.text);
    if (!base->step)
        return VIA_OK;

    cJSON_AddNumberToObject(report, "time", simulation->clock.time);
    cJSON_AddNumberToObject(report, "total_steps", (double)simulation->clock.step);
    cJSON_AddNumberToObject(report, "time_step", simulation->settings.time_step);
    if (gravity->user_step.path)
        return VIA_OK;

    double energy = 0;
    VIA_TRY(simulation_energy(simulation, &energy));
    double change = fabs(energy - history->first_energy);
    cJSON_AddNumberToObject(report, "energy_drift",
                            change > 0 ? change / fabs(history->first_energy) : change);
    cJSON_AddNumberToObject(report, "softening", simulation->settings.softening);
    cJSON_AddStringToObject(report, "gravity", gravity_method_name(simulation->settings.method));
    if (simulation->settings.method == GRAVITY_TREE)
        cJSON_AddNumberToObject(report, "accuracy", simulation->settings.accuracy);
    report_units(&simulation->settings.units, report);
    return VIA_OK;
}

static double typical_speed(const scene *scene)
{
    double sum = 0;
    for (size_t i = 0; i < scene->count; i++) {
        const double *speed = scene->particles[i].velocity;
        sum += hypot(hypot(speed[0], speed[1]), speed[2]);
    }
    return sum / (double)scene->count;
}

static model describe(const gravity *gravity, const options *options)
{
    const simulation *simulation = &gravity->simulation;
    uint32_t count = simulation->bodies.count;
    const gravity_settings *settings = &simulation->settings;
    double radius = gravity->bulk.shown_radius / settings->length_unit;
    double speed_unit = simulation_speed_unit(settings);
    double fastest = FASTEST_SHOWN * typical_speed(gravity->scene);
    fastest = fastest > 0 ? fastest : speed_unit;
    bool glows = options->blend == VIA_BLEND_DEFAULT || options->blend == VIA_BLEND_GLOW;

    model model = {
        .bridge = simulation->bridge,
        .stream = simulation->stream,
        .count = count,
        .steps_per_frame = 1,
        .points = VIA_DESC(via_points_desc, .count = count, .blend = VIA_BLEND_GLOW,
                           .luminosity = palette_luminosity(radius, gravity->bulk.count)),
        .paint = {.count = count,
                  .mapped_count = count,
                  .positions = (const via_point *)simulation->bodies.positions,
                  .colours = simulation->colours,
                  .velocities = simulation->bodies.velocities,
                  .high = (float)(fastest / speed_unit)},
        .looks = {COLOURS_OWN, !glows && count < SPARSE_COUNT, 1},
        .has_own_colours = true,
        .quantity = "speed",
        .high = fastest,
        .radius = (float)radius,
        .origin = {settings->origin[0], settings->origin[1], settings->origin[2]},
        .unit = settings->length_unit,
        .pitch = CAMERA_PITCH,
    };
    for (size_t axis = 0; axis < 3; axis++)
        model.centre[axis] =
            (float)((gravity->bulk.centre[axis] - settings->origin[axis]) / settings->length_unit);
    return model;
}

/* A step that nobody has fixed is shortened a little, so that the run ends at the very time. */
static via_status plan_end(gravity *gravity, bool step_is_fixed)
{
    gravity_settings *settings = &gravity->simulation.settings;
    double now = gravity->scene->clock.time;
    double until = gravity->options->until;
    double steps = ceil((until - now) / settings->time_step - STEP_ROUNDING);
    steps = until > now && !step_is_fixed ? fmax(steps, 1) : steps;
    if (steps < 1)
        return VIA_FAIL(VIA_ERROR_INVALID_ARGUMENT,
                        "the bodies are already at time %.9g, so --until %.9g leaves nothing to do",
                        now, until);
    if (!(steps <= MOST_STEPS))
        return VIA_FAIL(VIA_ERROR_LIMIT, "--until %g is %.2g steps of %g away, which is too many",
                        until, steps, settings->time_step);

    gravity->base.most_steps = (uint64_t)steps;
    settings->time_step = step_is_fixed ? settings->time_step : (until - now) / steps;
    return VIA_OK;
}

/* A snapshot of ours is not saved again as the first of a series, since it may be that very file.
 */
static via_status begin(gravity *gravity)
{
    gravity_history *history = gravity->history;
    scene *scene = gravity->scene;
    bool goes_on = scene->settings.length_unit > 0;
    bool step_is_fixed =
        gravity->options->time_step > 0 || (goes_on && scene->settings.time_step > 0);
    VIA_TRY(simulation_start(&gravity->simulation, &history->first_energy));
    if (gravity->options->until > 0)
        VIA_TRY(plan_end(gravity, step_is_fixed));

    if (gravity->options->save_every != 0)
        VIA_TRY(save_file_note_series(gravity->options, scene->clock.step + goes_on));

    scene->settings = gravity->simulation.settings;
    history->has_started = true;
    return goes_on ? VIA_OK : checkpoints_offer(&history->checkpoints, &gravity->simulation);
}

/* The steps since the latest copy are taken again, so the run ends as it would have. */
static via_status resume(gravity *gravity, uint64_t steps)
{
    simulation *simulation = &gravity->simulation;
    const state *latest = &gravity->history->checkpoints.latest;
    uint64_t wanted = gravity->scene->clock.step + steps;
    if (gravity->options->until > 0)
        VIA_TRY(plan_end(gravity, true));
    if (latest->vectors)
        VIA_TRY(simulation_restore(simulation, latest->vectors, latest->clock));
    console_note("going on from the state of step %" PRIu64 ", at time %.9g%s",
                 simulation->clock.step, simulation->clock.time,
                 units_time_suffix(&simulation->settings.units).text);

    VIA_TRY(simulation_find_forces(simulation));
    while (simulation->clock.step < wanted)
        VIA_TRY(step(&gravity->base));
    gravity->steps_ahead = simulation->clock.step - wanted;
    return VIA_OK;
}

via_status gravity_create(via_bridge *bridge, scene *scene, gravity_history *history,
                          uint64_t steps, gravity *created)
{
    const options *options = history->checkpoints.options;
    bool moves = options->simulation != SIMULATION_NONE;
    *created = (gravity){.options = options, .scene = scene, .history = history};
    VIA_TRY(gravity_check_count(bridge, scene->count));
    VIA_TRY(scene_find_bulk(scene, &created->bulk));
    VIA_TRY(simulation_create(bridge, scene, &created->bulk, &created->simulation));
    created->base = describe(created, options);
    created->base.report = report;
    if (options->kernel)
        VIA_TRY(user_step_open(options->kernel, &created->simulation, &created->user_step));
    if (moves || options->save)
        VIA_TRY(checkpoints_start(&history->checkpoints, scene, &created->simulation));
    if (!moves)
        return VIA_OK;

    created->base.step = step;
    created->base.reset = reset;
    created->base.list_figures = list_figures;
    created->base.steps_taken = steps;
    return history->has_started ? resume(created, steps) : begin(created);
}

via_status gravity_finish(gravity *gravity, via_status status)
{
    checkpoints *checkpoints = &gravity->history->checkpoints;
    bool saves = gravity->options->save != NULL;
    gravity_clock clock = gravity->simulation.clock;
    if (status == VIA_OK && clock.step - gravity->scene->clock.step < gravity->base.most_steps)
        console_note("the run ended at time %.9g, before --until %.9g", clock.time,
                     gravity->options->until);
    if (status == VIA_OK)
        return saves ? checkpoints_save_last(checkpoints, &gravity->simulation)
                     : checkpoints_wait(checkpoints);

    /* A picture that could not be written must not cost the run. */
    via_message_push(&(via_saved_message){0});
    checkpoints_abandon(checkpoints);
    if (saves && status == VIA_ERROR_FILE && checkpoints->status == VIA_OK &&
        checkpoints_save_last(checkpoints, &gravity->simulation) == VIA_OK)
        console_note("saved '%s'", checkpoints->last_file.text);
    via_message_pop();
    return status;
}
