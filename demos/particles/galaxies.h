/* The default scene: two disc galaxies, each with a bulge and a dark halo, about to collide. */
#ifndef DEMOS_PARTICLES_GALAXIES_H
#define DEMOS_PARTICLES_GALAXIES_H

#include "particles/scene.h"

via_status galaxies_generate(scene *scene, size_t count, uint64_t seed);

#endif
