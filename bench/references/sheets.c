#include "bench/references/references.h"

#include "kernels/common/dispatch.h"

#include <stdlib.h>

#define SAMPLES 64
#define TOLERANCE 1e-5
#define LIGHT_TOLERANCE 1e-6
#define FAR_AWAY 10 /* from here, the whole flow is in the picture */

static void aizawa(const double at[3], double speed[3])
{
    double x = at[0];
    double y = at[1];
    double z = at[2];
    speed[0] = (z - 0.7) * x - 3.5 * y;
    speed[1] = 3.5 * x + (z - 0.7) * y;
    speed[2] =
        0.6 + 0.95 * z - pow(z, 3) / 3 - (x * x + y * y) * (1 + 0.25 * z) + 0.1 * z * pow(x, 3);
}

static double error_of(const float *before, const float *after, size_t k)
{
    double at[3];
    double middle[3];
    double speed[3];
    for (size_t axis = 0; axis < 3; axis++)
        at[axis] = before[axis * VIA_PATCH + k];
    aizawa(at, speed);
    for (size_t axis = 0; axis < 3; axis++)
        middle[axis] = at[axis] + VIA_FLOW_TIME_STEP / 2 * speed[axis];
    aizawa(middle, speed);

    double error = 0;
    for (size_t axis = 0; axis < 3; axis++)
        error += fabs(at[axis] + VIA_FLOW_TIME_STEP * speed[axis] - after[axis * VIA_PATCH + k]);
    return error;
}

static uint64_t sampled_patch(const sheets *sheets, size_t sample)
{
    return sample * (via_flow_patches(sheets->job.count) - 1) / (SAMPLES - 1);
}

static via_status read_patches(const sheets *sheets, float patches[SAMPLES][3 * VIA_PATCH])
{
    for (size_t sample = 0; sample < SAMPLES; sample++) {
        for (uint32_t i = 0; i < VIA_FLOW_VECTORS; i++)
            VIA_TRY(via_memory_read(
                sheets->base.bridge,
                sheets->job.state + via_flow_vector_index(sampled_patch(sheets, sample), i),
                patches[sample] + (size_t)4 * i, sizeof(via_vector), sheets->base.stream));
    }
    return VIA_OK;
}

static double expected_weight(const via_flow_job *job)
{
    double weight = 0;
    for (uint64_t first = 0; first * VIA_PATCH < job->count; first += job->sheet_patches) {
        uint64_t members = VIA_MIN(job->sheet_patches * VIA_PATCH, job->count - first * VIA_PATCH);
        weight += (double)members * via_flow_weight(via_patch_of(job, first).age);
    }
    return weight;
}

/* Drawn again in white, each pixel's light is its weight. */
static via_status count_light(const sheets *sheets, via_vector *host, size_t pixels)
{
    via_bridge *bridge = sheets->base.bridge;
    via_flow_job job = sheets->job;
    job.action = VIA_FLOW_DRAW;
    job.brightness = 1;
    for (size_t i = 0; i < VIA_RAMP_STOPS; i++)
        job.ramp.stops[i] = 0xffffff;

    VIA_TRY(via_memory_create(bridge, pixels * sizeof *host, (void **)&job.light));
    VIA_TRY(VIA_DISPATCH(via_flow, bridge, &job, sheets->base.stream));
    VIA_TRY(via_memory_read(bridge, job.light, host, pixels * sizeof *host, sheets->base.stream));
    VIA_TRY(via_memory_destroy(bridge, job.light, sheets->base.stream));

    double weight = 0;
    for (size_t i = 0; i < pixels; i++)
        weight += host[i].x;
    if (fabs(weight - expected_weight(&job)) <= LIGHT_TOLERANCE * weight)
        return VIA_OK;
    return VIA_FAIL(VIA_ERROR_DRIVER, "the picture holds a weight of %.0f, not %.0f", weight,
                    expected_weight(&job));
}

via_status reference_check_sheets(sheets *sheets, via_view *view)
{
    float before[SAMPLES][3 * VIA_PATCH];
    float after[SAMPLES][3 * VIA_PATCH];
    via_light_desc light;
    via_view_get_camera(view)->distance = FAR_AWAY;
    VIA_TRY(read_patches(sheets, before));
    VIA_TRY(sheets->base.draw(&sheets->base, view, &sheets->base.looks, true, &light));
    VIA_TRY(read_patches(sheets, after));

    for (size_t sample = 0; sample < SAMPLES; sample++) {
        bool reborn = via_patch_of(&sheets->job, sampled_patch(sheets, sample)).age == 0;
        for (size_t k = 0; k < VIA_PATCH && !reborn; k++) {
            if (!(error_of(before[sample], after[sample], k) < TOLERANCE))
                return VIA_FAIL(VIA_ERROR_DRIVER, "a particle is off by %g",
                                error_of(before[sample], after[sample], k));
        }
    }

    size_t pixels = (size_t)light.width * light.height;
    via_vector *host = calloc(pixels, sizeof *host);
    if (!host)
        return VIA_NO_MEMORY("the light");
    via_status status = count_light(sheets, host, pixels);
    free(host);
    return status;
}
