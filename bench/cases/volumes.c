/* A field that a kernel rewrites for every frame, as a cloud and as an isosurface. Each frame finds
 * the cloud's range of colours anew. The results are checked against the field's formula. */
#include "bench/cases/views.h"
#include "kernels/common/dispatch.h"
#include "kernels/testing/ripple.h"

#include <viaduct/scene.h>

#include <stdlib.h>

#define SIDE 512
#define TIME_STEP 0.05F
#define LEVEL 0.9
#define DENSITY 8 /* thin enough that no ray ends early */
#define PROBES 5  /* each way */
#define PROBE_SPACING 140
#define LEVEL_TOLERANCE 2e-3
#define OPACITY_TOLERANCE 0.01

typedef struct volume {
    via_view *view;
    via_stream stream;
    via_ripple_job ripple;
} volume;

/* The cube is seen from a corner, and overflows the picture's height. */
static via_status build(const bench_context *context, via_volume_style style, volume *volume)
{
    const float middle = (SIDE - 1) / 2.0F;
    VIA_TRY(bench_create_view(context, (via_view_desc){0}, &volume->view));
    *via_view_get_camera(volume->view) = (via_camera){
        {middle, middle, middle}, 2 * SIDE, .yaw = 0.6F, .pitch = 0.4F, .field_of_view = 0.7F};
    VIA_TRY(via_view_set_style(volume->view,
                               &VIA_DESC(via_style_desc, .flags = VIA_STYLE_TRANSPARENT)));

    void *field = NULL;
    via_bridge *bridge = via_view_get_bridge(volume->view);
    VIA_TRY(via_stream_create(bridge, &volume->stream));
    VIA_TRY(via_memory_create(bridge, sizeof(float) * SIDE * SIDE * SIDE, &field));
    volume->ripple = (via_ripple_job){.field = field, .side = SIDE};

    via_array_desc array =
        VIA_DESC(via_array_desc, .memory = field, .shape = (uint64_t[]){SIDE, SIDE, SIDE},
                 .dimensions = 3, .type = VIA_SCALAR_F32);
    return via_view_set_item(volume->view,
                             &VIA_DESC(via_item_desc, .name = "field", .kind = VIA_ITEM_VOLUME,
                                       .field.array = &array, .volume_style = style,
                                       .density = DENSITY, .level = LEVEL));
}

static via_status run_frames(void *state, uint32_t frames)
{
    volume *volume = state;
    via_bridge *bridge = via_view_get_bridge(volume->view);
    for (uint32_t i = 0; i < frames; i++) {
        volume->ripple.time = fmodf(volume->ripple.time + TIME_STEP, (float)(2 * M_PI));
        VIA_TRY(VIA_DISPATCH(via_ripple, bridge, &volume->ripple, volume->stream));
        VIA_TRY(via_view_draw(volume->view, &VIA_DESC(via_frame_desc, .stream = volume->stream)));
    }
    return via_view_wait(volume->view);
}

static double value_at(const volume *volume, const double place[3])
{
    return via_ripple_value(&volume->ripple, (float)place[0], (float)place[1], (float)place[2]);
}

/* Along the ray from the eye through `place`, in steps of a quarter of a voxel. */
static double integrate_opacity(const volume *volume, const double place[3])
{
    const via_camera *camera = via_view_get_camera(volume->view);
    double level = camera->distance * cosf(camera->pitch);
    const double from_eye[3] = {place[0] - camera->target[0] - level * sinf(camera->yaw),
                                place[1] - camera->target[1] + level * cosf(camera->yaw),
                                place[2] - camera->target[2] -
                                    camera->distance * sinf(camera->pitch)};
    double length = 4 * hypot(hypot(from_eye[0], from_eye[1]), from_eye[2]);

    double depth = 0;
    for (int step = -8 * SIDE; step <= 8 * SIDE; step++) {
        double at[3];
        bool inside = true;
        for (int axis = 0; axis < 3; axis++) {
            at[axis] = place[axis] + step * from_eye[axis] / length;
            inside &= at[axis] >= 0 && at[axis] <= SIDE - 1;
        }
        depth += inside ? pow(value_at(volume, at), 2) * DENSITY / (4 * (SIDE - 1)) : 0;
    }
    return 1 - exp(-depth);
}

static via_status check(const volume *volume, via_volume_style style, uint32_t *pixels)
{
    int hits = 0;
    VIA_TRY(via_view_read(volume->view, pixels, BENCH_PIXELS * sizeof *pixels));
    for (int probe = 0; probe < PROBES * PROBES; probe++) {
        int x = BENCH_WIDTH / 2 + (probe % PROBES - PROBES / 2) * PROBE_SPACING;
        int y = BENCH_HEIGHT / 2 + (probe / PROBES - PROBES / 2) * PROBE_SPACING;
        via_hit hit = {.struct_size = sizeof hit};
        VIA_TRY(via_view_pick(volume->view, (float)x, (float)y, volume->stream, &hit));
        double opacity = via_channel(pixels[y * BENCH_WIDTH + x], 3);
        if (hit.name[0] == '\0' || opacity == 0)
            continue;

        hits++;
        bool right =
            style == VIA_VOLUME_SURFACE
                ? fabs(value_at(volume, hit.position) - LEVEL) < LEVEL_TOLERANCE
                : fabs(integrate_opacity(volume, hit.position) - opacity) < OPACITY_TOLERANCE;
        if (!right)
            return VIA_FAIL(VIA_ERROR_DRIVER, "the pixel (%d, %d) does not show the field", x, y);
    }
    return hits > PROBES * PROBES / 2
               ? VIA_OK
               : VIA_FAIL(VIA_ERROR_DRIVER, "only %d of the probes met the field", hits);
}

static via_status measure(const bench_context *context, via_volume_style style,
                          bench_result *result)
{
    volume volume = {0};
    uint32_t *pixels = malloc(BENCH_PIXELS * sizeof *pixels);
    if (!pixels)
        return VIA_NO_MEMORY("a picture");

    via_status status = build(context, style, &volume);
    if (status == VIA_OK)
        status = bench_compare((bench_contender){run_frames, NULL, &volume}, (bench_contender){0},
                               result);
    if (status == VIA_OK)
        status = check(&volume, style, pixels);

    result->baseline_us = BENCH_SIXTY_HERTZ_US;
    free(pixels);
    return VIA_FIRST_FAILURE(status, via_view_destroy(volume.view));
}

via_status bench_cloud(bench_context *context, bench_result *result)
{
    return measure(context, VIA_VOLUME_CLOUD, result);
}

via_status bench_isosurface(bench_context *context, bench_result *result)
{
    return measure(context, VIA_VOLUME_SURFACE, result);
}
