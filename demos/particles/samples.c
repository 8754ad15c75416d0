#include "demos/particles/samples.h"

#include "base/common.h"
#include "base/random.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#define STRAY_SHARE 0.01

size_t sample_index(size_t number, size_t count)
{
    size_t stretches = VIA_MIN(count, BULK_SAMPLES);
    uint64_t random = number;
    return number * count / stretches + via_random_bits(&random) % (count / stretches);
}

static int compare_doubles(const void *left, const void *right)
{
    double a = *(const double *)left;
    double b = *(const double *)right;
    return (a > b) - (a < b);
}

void sort_doubles(double *values, size_t count)
{
    qsort(values, count, sizeof *values, compare_doubles);
}

static int compare_positions(const void *left, const void *right)
{
    const position *a = left;
    const position *b = right;
    int order = 0;
    for (int axis = 0; axis < 3 && order == 0; axis++)
        order = compare_doubles(&a->at[axis], &b->at[axis]);
    return order;
}

size_t positions_set_commonest_aside(position *samples, size_t count)
{
    qsort(samples, count, sizeof *samples, compare_positions);
    size_t longest = 0;
    size_t end = 0;
    for (size_t i = 0, run = 0; i < count; i++) {
        run = i != 0 && position_is(samples[i], samples[i - 1]) ? run + 1 : 1;
        if (run > longest) {
            longest = run;
            end = i + 1;
        }
    }
    if (longest < 2)
        return count;

    position commonest = samples[end - 1];
    memmove(samples + end - longest, samples + end, (count - end) * sizeof *samples);
    for (size_t i = count - longest; i < count; i++)
        samples[i] = commonest;
    return count - longest;
}

void positions_find_box(const position *samples, size_t count, double stray_share, position *low,
                        position *high)
{
    size_t strays = (size_t)(stray_share * (double)count);
    for (size_t axis = 0; axis < 3; axis++) {
        double sorted[BULK_SAMPLES] = {0};
        for (size_t i = 0; i < count; i++)
            sorted[i] = samples[i].at[axis];
        sort_doubles(sorted, count);
        low->at[axis] = sorted[strays];
        high->at[axis] = sorted[count != 0 ? count - 1 - strays : 0];
    }
}

size_t positions_set_placeholders_aside(position *samples, size_t count)
{
    size_t others = positions_set_commonest_aside(samples, count);
    if (others == count)
        return count;

    position low;
    position high;
    positions_find_box(samples, others, STRAY_SHARE, &low, &high);
    double width = 0;
    double distance = 0;
    for (size_t axis = 0; axis < 3; axis++) {
        double at = samples[others].at[axis];
        width = hypot(width, high.at[axis] - low.at[axis]);
        distance = hypot(distance, fmax(0, fmax(low.at[axis] - at, at - high.at[axis])));
    }
    return width > 0 && distance > width ? others : count;
}
