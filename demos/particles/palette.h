/* The colours of particles. */
#ifndef DEMOS_PARTICLES_PALETTE_H
#define DEMOS_PARTICLES_PALETTE_H

#include "demos/files/particle_file.h"

#define PALETTE_MEAN_STRENGTH 0.2 /* of stars, as a share of full strength */

/* Gas is teal and dark matter a faint violet. Stars are amber at a galaxy's centre and blue at its
 * rim; `radius` is in units of the radius that holds half of them. */
uint32_t palette_colour(particle_kind kind, double radius, uint64_t *random);

#endif
