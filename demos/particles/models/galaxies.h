/* The default scene: two disc galaxies, each with a bulge and a dark halo, about to collide. */
#ifndef DEMOS_PARTICLES_MODELS_GALAXIES_H
#define DEMOS_PARTICLES_MODELS_GALAXIES_H

#include "demos/particles/scene.h"

via_status galaxies_generate(scene *scene, size_t count, uint64_t seed);

#endif
