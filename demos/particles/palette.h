/* The colours of particles. */
#ifndef DEMOS_PARTICLES_PALETTE_H
#define DEMOS_PARTICLES_PALETTE_H

#include <viaduct/io.h>

/* Gas is teal and dark matter a faint violet. Stars, and particles of no kind, are amber at a
 * galaxy's centre and blue at its rim; `radius` is in units of the radius that holds half of them.
 */
uint32_t palette_colour(via_particle_kind kind, double radius, uint64_t *random);

/* For via_points_desc, when `count` particles that are not dark lie mostly within `radius`. */
float palette_luminosity(double radius, size_t count);

#endif
