/* The compute rasteriser beside the graphics pipeline, each in a view of its own. */
#include "kernels/render/points.h"
#include "base/random.h"
#include "bench/cases/views.h"

#include <stdlib.h>

#define POINT_COUNT (1U << 24)
#define MOST_DIFFERENT 0.01 /* of the pixels: rounding moves a few points across a pixel's edge */
#define BRIGHT 150
#define DARK 30

typedef struct viewer {
    via_view *view;
    via_stream stream;
    via_points_desc points;
    double core; /* the radius in pixels of a Plummer cluster, or 0 for an even spread */
} viewer;

/* At random depths, for a camera at pitch 0. */
static void scatter(const via_camera *camera, double core, via_point *points)
{
    uint64_t random = 1;
    double half_height = tan(camera->field_of_view / 2.0);
    double half_width = half_height * BENCH_WIDTH / BENCH_HEIGHT;

    for (size_t i = 0; i < POINT_COUNT; i++) {
        double depth = camera->distance * (0.5 + via_random_unit(&random));
        double across = half_width * (2 * via_random_unit(&random) - 1);
        double up = half_height * (2 * via_random_unit(&random) - 1);
        if (core > 0) {
            double inside = via_random_unit(&random);
            double reach = 2 * half_height / BENCH_HEIGHT * core * sqrt(inside / (1 - inside));
            double angle = 2 * M_PI * via_random_unit(&random);
            across = reach * cos(angle);
            up = reach * sin(angle);
        }
        points[i].x = (float)(depth * across);
        points[i].y = (float)(depth - camera->distance);
        points[i].z = (float)(depth * up);
        points[i].colour = (uint32_t)via_random_bits(&random);
    }
}

static via_status build(const bench_context *context, via_raster raster, via_point *scratch,
                        viewer *viewer)
{
    VIA_TRY(bench_create_view(context, (via_view_desc){.raster = raster}, &viewer->view));
    via_view_get_camera(viewer->view)->pitch = 0;

    scatter(via_view_get_camera(viewer->view), viewer->core, scratch);
    viewer->points = VIA_DESC(via_points_desc, .count = POINT_COUNT, .blend = VIA_BLEND_DEPTH);
    return bench_upload_points(viewer->view, scratch, &viewer->stream, &viewer->points);
}

static via_status run_frames(void *state, uint32_t frames)
{
    const viewer *viewer = state;
    via_frame_desc frame =
        VIA_DESC(via_frame_desc, .stream = viewer->stream, .points = &viewer->points);
    for (uint32_t i = 0; i < frames; i++)
        VIA_TRY(via_view_draw(viewer->view, &frame));
    return via_view_wait(viewer->view);
}

static via_status check_pictures(const viewer viewers[2], uint32_t *pixels)
{
    for (size_t i = 0; i < 2; i++)
        VIA_TRY(via_view_read(viewers[i].view, pixels + i * BENCH_PIXELS,
                              BENCH_PIXELS * sizeof *pixels));

    return bench_check_pictures(pixels, pixels + BENCH_PIXELS, 0, MOST_DIFFERENT);
}

static via_status compare(const bench_context *context, viewer viewers[2], void *scratch,
                          bench_result *result)
{
    VIA_TRY(build(context, VIA_RASTER_COMPUTE, scratch, &viewers[0]));
    VIA_TRY(build(context, VIA_RASTER_PIPELINE, scratch, &viewers[1]));
    VIA_TRY(bench_compare((bench_contender){run_frames, NULL, &viewers[0]},
                          (bench_contender){run_frames, NULL, &viewers[1]}, result));
    return check_pictures(viewers, scratch);
}

static via_status compare_spreads(const bench_context *context, viewer viewers[2], void *scratch,
                                  bench_result *result)
{
    viewers[0].core = *(const double *)context->parameters;
    for (size_t i = 0; i < 2; i++) {
        VIA_TRY(build(context, VIA_RASTER_COMPUTE, scratch, &viewers[i]));
        viewers[i].points.blend = VIA_BLEND_GLOW;
    }
    VIA_TRY(bench_compare((bench_contender){run_frames, NULL, &viewers[0]},
                          (bench_contender){run_frames, NULL, &viewers[1]}, result));

    uint32_t *pixels = scratch;
    VIA_TRY(via_view_read(viewers[0].view, pixels, BENCH_PIXELS * sizeof *pixels));
    if ((pixels[BENCH_PIXELS / 2 + BENCH_WIDTH / 2] & 255) < BRIGHT || (pixels[0] & 255) > DARK)
        return VIA_FAIL(VIA_ERROR_DRIVER, "the cluster is not bright on a dark ground");
    return VIA_OK;
}

static via_status with_viewers(const bench_context *context, bench_result *result,
                               via_status (*run)(const bench_context *, viewer *, void *,
                                                 bench_result *))
{
    void *scratch = malloc(POINT_COUNT * sizeof(via_point));
    if (!scratch)
        return VIA_NO_MEMORY("the points");

    viewer viewers[2] = {0};
    via_status status = run(context, viewers, scratch, result);
    free(scratch);
    for (size_t i = 0; i < 2; i++)
        status = VIA_FIRST_FAILURE(status, via_view_destroy(viewers[i].view));
    return status;
}

via_status bench_points(bench_context *context, bench_result *result)
{
    return with_viewers(context, result, compare);
}

via_status bench_clustered_points(bench_context *context, bench_result *result)
{
    return with_viewers(context, result, compare_spreads);
}
