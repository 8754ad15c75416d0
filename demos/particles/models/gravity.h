/* A scene of bodies as a model: under gravity, under the user's own step, or at rest. */
#ifndef DEMOS_PARTICLES_MODELS_GRAVITY_H
#define DEMOS_PARTICLES_MODELS_GRAVITY_H

#include "demos/particles/models/model.h"
#include "demos/particles/models/user_step.h"
#include "demos/particles/simulation.h"

typedef struct gravity {
    model base;
    const scene *scene;
    scene_bulk bulk;
    simulation simulation;
    user_step user_step;
    double first_energy;
} gravity;

/* A step costs the square of the count, so this grows with the root of the hardware. */
uint64_t gravity_usual_count(const via_bridge *bridge);
via_status gravity_check_count(const via_bridge *bridge, uint64_t count);

/* The scene must outlive it. */
via_status gravity_create(via_bridge *bridge, const options *options, const scene *scene,
                          gravity *created);

#endif
