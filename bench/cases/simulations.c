/* The demo's simulations, beside recorded figures. */
#include "bench/cases/views.h"
#include "bench/references/references.h"
#include "demos/app/memory_budget.h"
#include "demos/particles/gravity/generate.h"

#define LARGEST_DIRECT_BASELINE (1 << 19)
#define HOST_BYTES_PER_BODY (SCENE_BYTES_PER_PARTICLE + 2 * sizeof(via_vector))
#define COLLIDE_STEPS 2000
#define COLLIDE_RUNS 3

static via_status run_gravity(void *state, uint32_t frames)
{
    simulation *simulation = state;
    for (uint32_t i = 0; i < frames; i++)
        VIA_TRY(simulation_step(simulation));
    return via_stream_wait(simulation->bridge, simulation->stream);
}

static via_status start_gravity(via_bridge *bridge, generate_desc desc, gravity_method method,
                                simulation *simulation)
{
    scene scene = {0};
    scene_bulk bulk;
    via_status status = memory_budget_check(bridge, desc.count, "bodies",
                                            SIMULATION_BYTES_PER_PARTICLE, HOST_BYTES_PER_BODY);
    if (status == VIA_OK)
        status = generate_scene(desc, &scene);
    scene.settings.method = method;
    if (status == VIA_OK)
        status = scene_find_bulk(&scene, &bulk);
    if (status == VIA_OK)
        status = simulation_create(bridge, &scene, &bulk, simulation);
    scene_destroy(&scene);
    return status == VIA_OK ? simulation_find_forces(simulation) : status;
}

static via_status run_forces(void *state, uint32_t frames)
{
    const simulation *simulation = state;
    for (uint32_t i = 0; i < frames; i++)
        VIA_TRY(simulation_find_forces(simulation));
    return via_stream_wait(simulation->bridge, simulation->stream);
}

/* Without a recorded figure, the baseline is the direct sum, up to a count where that is quick. */
via_status bench_gravity(bench_context *context, bench_result *result)
{
    const bench_simulation_case *one = context->parameters;
    generate_desc sphere = {.kind = GENERATE_PLUMMER, .count = one->count, .seed = 1};
    bool sums = one->recorded_us == 0 && one->count <= LARGEST_DIRECT_BASELINE;
    simulation tree;
    simulation direct;
    VIA_TRY(start_gravity(context->bridge, sphere, GRAVITY_TREE, &tree));
    if (sums)
        VIA_TRY(start_gravity(context->bridge, sphere, GRAVITY_DIRECT, &direct));

    VIA_TRY(bench_compare((bench_contender){run_forces, NULL, &tree},
                          (bench_contender){sums ? run_forces : NULL, NULL, &direct}, result));
    result->baseline_us = sums ? result->baseline_us : bench_on_an_h100(context, one->recorded_us);

    force_errors errors;
    VIA_TRY(reference_measure_forces(&tree, &errors));
    result->median_error = errors.median;
    result->percentile_error = errors.percentile_99;
    if (errors.median <= TREE_MEDIAN_ERROR && errors.percentile_99 <= TREE_PERCENTILE_ERROR)
        return VIA_OK;
    return VIA_FAIL(VIA_ERROR_DRIVER,
                    "the forces' relative error is %g at the median and %g at the 99th percentile",
                    errors.median, errors.percentile_99);
}

via_status bench_nbody(bench_context *context, bench_result *result)
{
    const bench_simulation_case *one = context->parameters;
    simulation simulation;
    VIA_TRY(start_gravity(context->bridge, (generate_desc){.count = one->count, .seed = 1},
                          GRAVITY_DIRECT, &simulation));
    VIA_TRY(bench_compare((bench_contender){run_gravity, NULL, &simulation}, (bench_contender){0},
                          result));
    result->baseline_us = bench_on_an_h100(context, one->recorded_us);
    return reference_check_gravity(&simulation);
}

static via_status run_spheres(void *state, uint32_t frames)
{
    model *model = state;
    for (uint32_t i = 0; i < frames; i++)
        VIA_TRY(model->step(model));
    return via_stream_wait(model->bridge, model->stream);
}

/* The cost changes as the block settles, so each run is the same steps from the start. */
via_status bench_collide(bench_context *context, bench_result *result)
{
    const bench_simulation_case *one = context->parameters;
    spheres spheres;
    double times[COLLIDE_RUNS];
    VIA_TRY(spheres_create(context->bridge, one->count, 1, &spheres));
    VIA_TRY(run_spheres(&spheres, 1));

    for (size_t i = 0; i < COLLIDE_RUNS; i++) {
        VIA_TRY(spheres.base.reset(&spheres.base));
        VIA_TRY(
            bench_time((bench_contender){run_spheres, NULL, &spheres}, COLLIDE_STEPS, &times[i]));
    }
    double median = fmax(fmin(times[0], times[1]), fmin(fmax(times[0], times[1]), times[2]));
    *result = (bench_result){.ours_us = median,
                             .baseline_us = bench_on_an_h100(context, one->recorded_us)};
    return reference_check_spheres(&spheres);
}

typedef struct show {
    via_view *view;
    sheets sheets;
} show;

static via_status run_sheets(void *state, uint32_t frames)
{
    show *show = state;
    model *model = &show->sheets.base;
    for (uint32_t i = 0; i < frames; i++) {
        via_light_desc light;
        VIA_TRY(model->draw(model, show->view, &model->looks, true, &light));
        VIA_TRY(via_view_draw(show->view,
                              &VIA_DESC(via_frame_desc, .stream = model->stream, .light = &light)));
    }
    return via_view_wait(show->view);
}

static via_status measure_sheets(show *show, uint64_t count, bench_result *result)
{
    VIA_TRY(sheets_create(via_view_get_bridge(show->view), NULL, count, 1, &show->sheets));
    model_frame(&show->sheets.base, show->view);
    VIA_TRY(bench_compare((bench_contender){run_sheets, NULL, show}, (bench_contender){0}, result));
    result->baseline_us = BENCH_SIXTY_HERTZ_US;
    return reference_check_sheets(&show->sheets, show->view);
}

via_status bench_flow(bench_context *context, bench_result *result)
{
    show show = {0};
    VIA_TRY(bench_create_view(context, (via_view_desc){0}, &show.view));
    via_status status =
        measure_sheets(&show, ((const bench_simulation_case *)context->parameters)->count, result);
    return VIA_FIRST_FAILURE(status, via_view_destroy(show.view));
}
