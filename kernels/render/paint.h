/* Turns a simulation's state into points: in their own colours, or through a colour map. */
#ifndef VIA_KERNELS_RENDER_PAINT_H
#define VIA_KERNELS_RENDER_PAINT_H

#include "kernels/common/kernel.h"
#include "kernels/render/colour_map.h"

typedef struct via_paint_job {
    via_point *points;
    uint64_t count;
    const via_point *positions;
    const uint32_t *colours;      /* default: those of the positions */
    const via_vector *velocities; /* the map shows the speed, or without these the height */
    uint64_t mapped_count;        /* this many of the first points are coloured by the map */
    float gain;                   /* of red, green and blue */
    float low;
    float high;
    via_ramp ramp;
} via_paint_job;

extern const via_kernel via_paint_kernel;

/* The point's alpha is kept. */
VIA_ELEMENT void via_paint_element(const via_paint_job *job, uint64_t i)
{
    via_point point = job->positions[i];
    if (job->colours)
        point.colour = job->colours[i];

    if (i < job->mapped_count) {
        float value = job->velocities ? sqrtf(via_square(job->velocities[i])) : point.z;
        uint32_t colour = via_ramp_colour(&job->ramp, (value - job->low) / (job->high - job->low));
        point.colour = colour & (point.colour | VIA_COLOUR(255, 255, 255, 0));
    }
    for (int index = 0; index < 3 && job->gain != 1; index++) {
        float level = via_lesser(job->gain * (float)(point.colour >> 8 * index & 255), 255);
        point.colour = (point.colour & ~(255U << 8 * index)) | (uint32_t)level << 8 * index;
    }
    job->points[i] = point;
}

#endif
