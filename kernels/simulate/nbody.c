#include "kernels/simulate/nbody.h"

#define LANES 32 /* bodies that feel each pull together, one in each vector lane */
#define RUN 1024 /* pulls that are summed before they join the total, which limits rounding */

typedef struct lanes {
    float x[LANES];
    float y[LANES];
    float z[LANES];
    float w[LANES];
} lanes;

/* `here` holds the bodies from `own` on, and `first` is the first that pulls them. */
VIA_ELEMENT lanes sum_run(const via_nbody *bodies, const lanes *here, uint32_t own, uint32_t first,
                          bool potential)
{
    uint32_t end = bodies->count - first > RUN ? first + RUN : bodies->count;
    float softening_squared = bodies->softening_squared;
    lanes sums = {0};

    for (uint32_t other = first; other < end; other++) {
        via_vector position = bodies->positions[other];
        for (uint32_t lane = 0; lane < LANES; lane++) {
            via_vector sum =
                via_add_pull(via_vector_of(sums.x[lane], sums.y[lane], sums.z[lane], sums.w[lane]),
                             via_vector_of(here->x[lane], here->y[lane], here->z[lane], 0),
                             position, softening_squared, potential && own + lane != other);
            sums.x[lane] = sum.x;
            sums.y[lane] = sum.y;
            sums.z[lane] = sum.z;
            sums.w[lane] = sum.w;
        }
    }
    return sums;
}

VIA_VECTORISED static void sum_pulls(const via_nbody_job *job, uint32_t first)
{
    const via_nbody *bodies = &job->bodies;
    uint32_t used = bodies->count - first > LANES ? LANES : bodies->count - first;
    via_vector *totals = bodies->partial_sums + first;
    lanes here = {0};
    for (uint32_t lane = 0; lane < used; lane++) {
        here.x[lane] = bodies->positions[first + lane].x;
        here.y[lane] = bodies->positions[first + lane].y;
        here.z[lane] = bodies->positions[first + lane].z;
        totals[lane] = via_vector_of(0, 0, 0, 0);
    }

    for (uint32_t run = 0; run < bodies->count; run += RUN) {
        lanes sums = job->action == VIA_NBODY_MEASURE ? sum_run(bodies, &here, first, run, true)
                                                      : sum_run(bodies, &here, first, run, false);
        for (uint32_t lane = 0; lane < used; lane++)
            totals[lane] = via_add_scaled(
                totals[lane], 1,
                via_vector_of(sums.x[lane], sums.y[lane], sums.z[lane], sums.w[lane]));
    }
}

void via_nbody_cpu(const void *arguments)
{
    const via_nbody_job *job = arguments;
    uint32_t count = job->bodies.count;

    for (uint32_t i = 0; i < count && job->action == VIA_NBODY_STEP; i++)
        via_nbody_kick_drift(job, i);

#pragma omp parallel for schedule(dynamic)
    for (uint32_t first = 0; first < count; first += LANES)
        sum_pulls(job, first);

    for (uint32_t i = 0; i < count; i++)
        via_nbody_gather_kick(job, i);
}
