/* `viaduct particles` */
#include "commands.h"
#include "console.h"
#include "particles/galaxies.h"
#include "particles/palette.h"
#include "particles/simulation.h"
#include "particles/user_step.h"
#include "stage.h"
#include "support/common.h"

#include <inttypes.h>
#include <unistd.h>

#define GIBIBYTE (1024 * VIA_MEBIBYTE)
#define MOST_PARTICLES INT32_MAX

/* A step costs the square of the count, so the default grows with the root of the hardware. */
#define PARTICLES_PER_ROOT_OF_MULTIPROCESSORS 8192
#define PARTICLES_PER_ROOT_OF_THREADS 4096
#define COUNT_GRAIN 512

#define LEAST_TIMEOUT_MS 30000
#define SLOWEST_PULLS_PER_MS 2e4 /* of a slow CPU, shared among the frames in flight */

#define FRAME_MARGIN 1.05 /* round the bulk */
#define CAMERA_PITCH 0.95F
#define TOTAL_LIGHT 0.9     /* in squares of the bulk's radius */
#define FEWEST_SHINING 2000 /* fewer particles grow no brighter */
#define SPARSE_COUNT 100000 /* below this, depth-tested particles are drawn larger */

typedef struct run {
    const options *options;
    particle_file file;
    scene scene;
    stage *stage;
    simulation simulation;
    user_step user_step;
    via_points_desc points;
    bool moving;
    double first_energy;
} run;

/* A wait must outlast a step, however long that takes. */
static uint32_t timeout_for(uint64_t count)
{
    double pulls = (double)count * (double)count;
    return (uint32_t)fmin(LEAST_TIMEOUT_MS + pulls / SLOWEST_PULLS_PER_MS, UINT32_MAX);
}

static uint64_t interactive_count(const via_bridge_info *info)
{
    double per_root = info->compute == VIA_COMPUTE_CUDA ? PARTICLES_PER_ROOT_OF_MULTIPROCESSORS
                                                        : PARTICLES_PER_ROOT_OF_THREADS;
    return (uint64_t)(per_root * sqrt(info->compute_units)) / COUNT_GRAIN * COUNT_GRAIN;
}

static via_status check_room(uint64_t count, size_t bytes_each, double available, const char *place)
{
    double needed = (double)count * (double)bytes_each;
    if (needed <= available)
        return VIA_OK;
    return VIA_FAIL(VIA_ERROR_OUT_OF_MEMORY,
                    "%" PRIu64 " particles do not fit in memory: they need %.1f GiB, and %s has "
                    "%.1f GiB",
                    count, needed / GIBIBYTE, place, available / GIBIBYTE);
}

static via_status check_count(const via_bridge_info *info, uint64_t count)
{
    size_t on_host = SCENE_BYTES_PER_PARTICLE + 2 * sizeof(via_vector);
    if (info->compute == VIA_COMPUTE_CPU)
        on_host += SIMULATION_BYTES_PER_PARTICLE;
    else
        VIA_TRY(check_room(count, SIMULATION_BYTES_PER_PARTICLE, (double)info->compute_memory,
                           info->compute_device));

    double memory = (double)sysconf(_SC_PHYS_PAGES) * (double)sysconf(_SC_PAGESIZE);
    VIA_TRY(check_room(count, on_host, memory, "this machine"));
    if (count > MOST_PARTICLES)
        return VIA_FAIL(VIA_ERROR_LIMIT, "a scene holds at most %d particles", MOST_PARTICLES);
    return VIA_OK;
}

static via_status make_scene(run *run, uint64_t count, scene *scene)
{
    const options *options = run->options;
    VIA_TRY(options->file ? scene_load(scene, &run->file)
                          : galaxies_generate(scene, count, options->seed));
    if (run->file.invalid != 0)
        console_note("left out %" PRIu64 " particles with a NaN, an infinity or a negative mass",
                     run->file.invalid);

    scene->softening = options->softening > 0 ? options->softening : scene->softening;
    scene->time_step = options->time_step > 0 ? options->time_step : scene->time_step;
    return VIA_OK;
}

static void frame_bulk(run *run, const scene_bulk *bulk)
{
    const via_view_info *view = via_view_get_info(run->stage->view);
    via_camera *camera = via_view_get_camera(run->stage->view);
    double radius = bulk->radius / run->simulation.length_unit;
    double narrowness = fmin(1, (double)view->width / view->height);
    camera->pitch = CAMERA_PITCH;
    camera->distance =
        (float)(FRAME_MARGIN * radius / (narrowness * sin(camera->field_of_view / 2.0)));

    uint32_t count = run->simulation.bodies.count;
    double shining = PALETTE_MEAN_STRENGTH * (double)VIA_MAX(bulk->count, FEWEST_SHINING);
    run->points = (via_points_desc){
        .struct_size = sizeof run->points,
        .buffer = run->simulation.points,
        .count = count,
        .blend = (via_blend)run->options->blend,
        .radius = run->options->blend == VIA_BLEND_DEPTH && count < SPARSE_COUNT,
        .luminosity = (float)(TOTAL_LIGHT * radius * radius / shining),
    };
}

static via_status set_up(run *run, uint64_t count, scene *scene)
{
    const via_bridge_info *info = via_bridge_get_info(run->stage->bridge);
    count = count != 0 ? count : interactive_count(info);
    VIA_TRY(check_count(info, count));
    if (scene->count == 0)
        VIA_TRY(make_scene(run, count, scene));

    scene_bulk bulk;
    VIA_TRY(scene_find_bulk(scene, &bulk));
    VIA_TRY(simulation_create(run->stage->bridge, scene, &bulk, &run->simulation));
    frame_bulk(run, &bulk);

    if (run->options->kernel)
        VIA_TRY(user_step_open(run->options->kernel, &run->simulation, &run->user_step));
    console_explain_fallback(run->stage->bridge);
    if (!run->moving)
        return VIA_OK;
    return simulation_start(&run->simulation, scene->time_step, &run->first_energy);
}

static via_status play(run *run)
{
    via_frame_desc frame =
        VIA_DESC(via_frame_desc, .stream = run->simulation.stream, .points = &run->points);
    VIA_TRY(simulation_paint(&run->simulation));

    stage_start(run->stage);
    while (stage_next_frame(run->stage)) {
        if (run->moving && !run->stage->paused) {
            VIA_TRY(run->options->kernel ? user_step_run(&run->user_step, &run->simulation)
                                         : simulation_step(&run->simulation));
            VIA_TRY(simulation_paint(&run->simulation));
        }
        VIA_TRY(via_view_draw(run->stage->view, &frame));
    }
    return stage_finish(run->stage);
}

static via_status report(const run *run)
{
    bool gravity = run->moving && !run->options->kernel;
    double energy = 0;
    if (gravity)
        VIA_TRY(simulation_energy(&run->simulation, &energy));
    double change = fabs(energy - run->first_energy);
    double drift = change > 0 ? change / fabs(run->first_energy) : change;
    double time_step = run->simulation.time_step * run->simulation.time_unit;

    if (!run->options->json) {
        stage_print(run->stage, run->points.count);
        if (gravity)
            printf("energy drift: %.2g%%, with a time step of %.3g\n", 100 * drift, time_step);
        return VIA_OK;
    }

    cJSON *object = stage_json(run->stage, run->points.count);
    if (gravity) {
        cJSON_AddNumberToObject(object, "energy_drift", drift);
        cJSON_AddNumberToObject(object, "time_step", time_step);
    }
    return console_print_json(object);
}

static via_status set_up_and_play(stage *stage, void *user)
{
    run *run = user;
    run->stage = stage;
    VIA_TRY(set_up(run, run->options->file ? run->file.count : run->options->count, &run->scene));
    VIA_TRY(play(run));
    return report(run);
}

via_status command_particles(const options *options)
{
    run run = {.options = options, .moving = options->simulation == SIMULATION_NBODY};
    if (options->file)
        VIA_TRY(particle_file_open(options->file, &run.file));

    uint32_t timeout_ms = timeout_for(options->file ? run.file.count : options->count);
    via_status status =
        stage_run(options, (stage_show){"particles", timeout_ms, set_up_and_play, &run});
    scene_destroy(&run.scene);
    particle_file_close(&run.file);
    return status;
}
