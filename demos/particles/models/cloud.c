#include "demos/particles/models/cloud.h"

#include "demos/app/memory_budget.h"
#include "kernels/overlay/canvas.h"
#include "os/system.h"

#include <stdlib.h>

#define SAMPLES 8192
#define STRAY_SHARE 0.01 /* at each end of each axis */
#define LARGEST_VALUE 1e15

static int compare_doubles(const void *left, const void *right)
{
    double a = *(const double *)left;
    double b = *(const double *)right;
    return (a > b) - (a < b);
}

/* Map coordinates have too many digits for a float, so they are taken from the first batch's
 * median. */
static void choose_origin(cloud *cloud, const particle_batch *batch)
{
    double spread = 0;
    for (size_t axis = 0; axis < 3; axis++) {
        double sorted[PARTICLE_BATCH];
        memcpy(sorted, batch->values[POSITION + axis], batch->count * sizeof *sorted);
        qsort(sorted, batch->count, sizeof *sorted, compare_doubles);
        cloud->origin[axis] = sorted[batch->count / 2];
        spread = fmax(spread, sorted[batch->count * 3 / 4] / 2 - sorted[batch->count / 4] / 2);
    }
    cloud->unit = isnormal(spread) ? exp2(floor(log2(spread))) : 1;
}

static via_status reserve(cloud *cloud, size_t count)
{
    if (count <= cloud->capacity)
        return VIA_OK;
    VIA_TRY(memory_budget_check(NULL, count, "points", 0, sizeof(via_point)));

    size_t size = 2 * count * sizeof(via_point);
    void *points = via_pages_grow(cloud->points, cloud->capacity * sizeof(via_point), size);
    if (!points)
        return VIA_NO_MEMORY("the points");
    cloud->points = points;
    cloud->capacity = 2 * count;
    return VIA_OK;
}

/* Files keep colours up to 1, 255 or 65,535, whatever their type. The brightest so far decides. */
static void fit_colour_scale(cloud *cloud, const particle_batch *batch)
{
    double scale = cloud->colour_scale;
    for (size_t channel = 0; channel < 3; channel++) {
        for (size_t i = 0; i < batch->count; i++) {
            double value = batch->values[COLOUR + channel][i];
            if (value > scale && scale < UINT16_MAX)
                scale = value <= 1 ? 1 : (value <= UINT8_MAX ? UINT8_MAX : UINT16_MAX);
        }
    }

    bool beyond = cloud->colour_scale != 0 && scale != cloud->colour_scale;
    for (size_t i = 0; i < cloud->count && beyond; i++) {
        uint32_t colour = cloud->points[i].colour;
        double factor = 255 * cloud->colour_scale / scale;
        cloud->points[i].colour = VIA_COLOUR(lrint(factor * via_channel(colour, 0)),
                                             lrint(factor * via_channel(colour, 1)),
                                             lrint(factor * via_channel(colour, 2)), 255);
    }
    cloud->colour_scale = scale;
}

static inline uint32_t channel_of(double value, float factor)
{
    /* NOLINTNEXTLINE(bugprone-incorrect-roundings): it is not negative, and this vectorises */
    return (uint32_t)(int32_t)(via_clamp((float)value * factor, 0, 255) + 0.5F);
}

static inline float local(double value, double origin, double per_unit)
{
    return via_clamp((float)((value - origin) * per_unit), -(float)LARGEST_VALUE,
                     (float)LARGEST_VALUE);
}

VIA_VECTORISED static void convert(const cloud cloud, const particle_batch *batch,
                                   via_point *restrict points)
{
    const double(*values)[PARTICLE_BATCH] = batch->values;
    float factor = cloud.colour_scale != 0 ? (float)(255 / cloud.colour_scale) : 0;
    double per_unit = 1 / cloud.unit;
    for (size_t i = 0; i < batch->count; i++) {
        points[i].x = local(values[POSITION][i], cloud.origin[0], per_unit);
        points[i].y = local(values[POSITION + 1][i], cloud.origin[1], per_unit);
        points[i].z = local(values[POSITION + 2][i], cloud.origin[2], per_unit);
        points[i].colour = VIA_COLOUR(channel_of(values[COLOUR][i], factor),
                                      channel_of(values[COLOUR + 1][i], factor),
                                      channel_of(values[COLOUR + 2][i], factor), 255);
    }
}

via_status cloud_add(void *user, const particle_file *file, const particle_batch *batch)
{
    cloud *cloud = user;
    if (cloud->count == 0)
        choose_origin(cloud, batch);
    if (file->has_colours)
        fit_colour_scale(cloud, batch);

    VIA_TRY(reserve(cloud, cloud->count + batch->count));
    convert(*cloud, batch, cloud->points + cloud->count);
    cloud->count += batch->count;
    return VIA_OK;
}

void cloud_destroy(cloud *cloud)
{
    via_pages_free(cloud->points, cloud->capacity * sizeof(via_point));
    memset(cloud, 0, sizeof *cloud);
}

cloud_shape cloud_measure(const cloud *cloud)
{
    cloud_shape shape;
    size_t count = VIA_MIN(cloud->count, SAMPLES);
    size_t strays = (size_t)(STRAY_SHARE * (double)count);
    for (size_t axis = 0; axis < 3; axis++) {
        double samples[SAMPLES] = {0};
        for (size_t i = 0; i < count; i++) {
            via_point point = cloud->points[i * cloud->count / count];
            samples[i] = axis == 0 ? point.x : (axis == 1 ? point.y : point.z);
        }
        qsort(samples, count, sizeof *samples, compare_doubles);
        shape.low[axis] = (float)samples[strays];
        shape.high[axis] = (float)samples[count - 1 - strays];
    }
    return shape;
}
