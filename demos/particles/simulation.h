/* A scene on the compute side: stepping it and measuring it. */
#ifndef DEMOS_PARTICLES_SIMULATION_H
#define DEMOS_PARTICLES_SIMULATION_H

#include "demos/particles/scene.h"
#include "kernels/simulate/nbody.h"

/* Positions, velocities, accelerations, one slice of partial sums, and a colour. */
#define SIMULATION_BYTES_PER_PARTICLE (4 * sizeof(via_vector) + sizeof(uint32_t))

/* The bodies are centred on the bulk, and scaled so that its radius and the total mass are near 1.
 * G stays 1, and single precision then serves any file's units. The bridge frees the memory. */
typedef struct simulation {
    via_bridge *bridge;
    via_stream stream;
    via_nbody bodies;
    uint32_t *colours;
    double length_unit; /* in the scene's units */
    double mass_unit;
    double time_unit;
    float time_step;
} simulation;

via_status simulation_create(via_bridge *bridge, const scene *scene, const scene_bulk *bulk,
                             simulation *created);

/* Puts the scene's first state back. */
via_status simulation_load(const simulation *simulation, const scene *scene,
                           const scene_bulk *bulk);

/* Computes the first forces and the energy. A `time_step` of 0 is chosen from those forces. */
via_status simulation_start(simulation *simulation, double time_step, double *energy);

/* It only queues work. */
via_status simulation_step(const simulation *simulation);

/* Kinetic plus potential, in the simulation's units and the frame of the centre of mass. It waits
 * for the stream. */
via_status simulation_energy(const simulation *simulation, double *energy);

#endif
