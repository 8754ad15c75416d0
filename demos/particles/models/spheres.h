/* A block of spheres that collapses in a box, and a ball that stirs them. */
#ifndef DEMOS_PARTICLES_MODELS_SPHERES_H
#define DEMOS_PARTICLES_MODELS_SPHERES_H

#include "demos/particles/models/model.h"
#include "kernels/simulate/collide.h"

#include <viaduct/scan.h>

#define SPHERES_BENCHMARK_COUNT 131072

typedef struct spheres {
    model base;
    via_collide_job job;
    via_scanner scanner;
    uint64_t seed;
    uint64_t steps;
    bool steered;
    float goal[2]; /* of the ball */
} spheres;

/* A count of 0 is one that stays interactive. */
via_status spheres_create(via_bridge *bridge, uint64_t count, uint64_t seed, spheres *created);

#endif
