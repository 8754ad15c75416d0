/* `viaduct particles` */
#include "demos/app/console.h"
#include "demos/commands.h"
#include "demos/particles/models/galaxies.h"
#include "demos/particles/models/gravity.h"
#include "demos/particles/models/sheets.h"
#include "demos/particles/models/spheres.h"
#include "demos/particles/models/still.h"
#include "demos/particles/player.h"

#include <inttypes.h>

#define LEAST_TIMEOUT_MS 30000
#define SLOWEST_PULLS_PER_MS 2e4 /* of a slow CPU, shared among the frames in flight */
#define SLOWEST_MOVES_PER_MS 100
#define MOST_STEPS 100000

/* The scene or the cloud stays on the host, for a reset and for a new bridge. */
typedef struct run {
    const options *options;
    scene scene;
    cloud cloud;
    union {
        model base;
        gravity gravity;
        spheres spheres;
        sheets sheets;
    } model;
    player player;
} run;

static bool is_generated_by_model(const options *options)
{
    return options->simulation == SIMULATION_COLLIDE || options->simulation == SIMULATION_FLOW;
}

/* The bridge's timeout, long enough for all the simulation steps of one frame. */
static uint32_t timeout_for(const run *run)
{
    const options *options = run->options;
    double count = (double)(options->count + run->scene.count + run->cloud.count);
    double step = is_generated_by_model(options) || run->cloud.count != 0
                      ? count / SLOWEST_MOVES_PER_MS
                      : count * count / SLOWEST_PULLS_PER_MS;
    return (uint32_t)fmin((LEAST_TIMEOUT_MS + step) * (double)VIA_MAX(options->steps, 1),
                          UINT32_MAX);
}

static via_status take_batch(void *user, const particle_file *file, const particle_batch *batch)
{
    run *run = user;
    console_progress("loading", particle_file_progress(file));
    return file->has_masses ? scene_add(&run->scene, file, batch)
                            : cloud_add(&run->cloud, file, batch);
}

static via_status read_file(run *run, particle_file *file)
{
    const options *options = run->options;
    VIA_TRY(particle_file_open(options->file, (decimal_mark)options->decimal, file));
    if (!file->has_masses && (options->simulation == SIMULATION_NBODY || options->kernel))
        return SOURCE_FAIL(
            &file->source,
            "has no masses, so it cannot be simulated; name a column 'mass', or leave out %s",
            options->kernel ? "--kernel" : "--sim");

    via_status status = particle_file_read(file, take_batch, run);
    console_end_progress();
    VIA_TRY(status);
    if (file->invalid != 0)
        console_note("left out %" PRIu64 " particles with a NaN, an infinity or a negative mass",
                     file->invalid);
    return file->has_masses ? scene_colour(&run->scene) : VIA_OK;
}

static via_status create_gravity(run *run, via_bridge *bridge)
{
    const options *options = run->options;
    scene *scene = &run->scene;
    if (scene->count == 0) {
        uint64_t count = options->count != 0 ? options->count : gravity_usual_count(bridge);
        VIA_TRY(gravity_check_count(bridge, count));
        VIA_TRY(galaxies_generate(scene, count, options->seed));
    }

    scene->softening = options->softening > 0 ? options->softening : scene->softening;
    scene->time_step = options->time_step > 0 ? options->time_step : scene->time_step;
    return gravity_create(bridge, options, scene, &run->model.gravity);
}

static via_status create_model(run *run, const app *app)
{
    const options *options = run->options;
    if (options->simulation == SIMULATION_COLLIDE)
        return spheres_create(app->bridge, options->count, options->seed, &run->model.spheres);
    if (options->simulation == SIMULATION_FLOW)
        return sheets_create(app->bridge, options->count, options->seed, &run->model.sheets);
    if (run->cloud.count != 0)
        return still_create(app->bridge, &run->cloud, via_view_get_info(app->view)->height,
                            &run->model.base);
    return create_gravity(run, app->bridge);
}

static via_status report(run *run, const app *app)
{
    model *model = &run->model.base;
    cJSON *object = app_json(app, model->count);
    cJSON_AddNumberToObject(object, "steps", (double)run->player.steps);
    via_status status = model->report ? model->report(model, object) : VIA_OK;
    if (status == VIA_OK && run->options->json)
        return console_print_json(object);

    const cJSON *drift = cJSON_GetObjectItem(object, "energy_drift");
    if (status == VIA_OK)
        app_print(app, model->count);
    if (status == VIA_OK && drift)
        printf("energy drift: %.2g%%, with a time step of %.3g\n", 100 * drift->valuedouble,
               cJSON_GetNumberValue(cJSON_GetObjectItem(object, "time_step")));
    cJSON_Delete(object);
    return status;
}

static via_status play(app *app, void *user)
{
    run *run = user;
    VIA_TRY(create_model(run, app));
    VIA_TRY(player_play(app, &run->model.base, &run->player));
    return report(run, app);
}

via_status command_particles_check_usage(const options *options)
{
    const char *problem = NULL;
    if (is_generated_by_model(options) &&
        (options->file || options->kernel || options->softening > 0 || options->time_step > 0))
        problem = "collide and flow make their own scenes, so they take no FILE, --kernel, "
                  "--softening or --time-step";
    else if (options->simulation == SIMULATION_FLOW &&
             (options->raster == VIA_RASTER_PIPELINE || options->blend > VIA_BLEND_GLOW ||
              options->point_size > 1))
        problem = "the flow draws glowing pixels while it steps, so --raster, --blend and "
                  "--point-size do not apply";
    else if (options->point_size > 2 * VIA_MAX_POINT_RADIUS + 1)
        problem = "--point-size is at most 33";
    else if (options->steps > MOST_STEPS)
        problem = "--steps is at most 100000";
    return problem ? VIA_FAIL(VIA_ERROR_INVALID_ARGUMENT, "%s", problem) : VIA_OK;
}

via_status command_particles(const options *options)
{
    run run = {.options = options};
    particle_file file = {0};
    via_status status = options->file ? read_file(&run, &file) : VIA_OK;
    particle_file_close(&file);

    if (status == VIA_OK)
        status = app_run(options, (app_show){"particles", timeout_for(&run), play, &run});
    scene_destroy(&run.scene);
    cloud_destroy(&run.cloud);
    return status;
}
