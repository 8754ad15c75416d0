#include "demos/particles/simulation.h"

#include "base/common.h"
#include "kernels/common/dispatch.h"

#include <stdlib.h>

#define STEP_ACCURACY 0.2    /* the step is this many times sqrt(softening / strongest pull) */
#define LONGEST_STRIDE 0.02  /* of the bulk's radius, in one step at the typical speed */
#define LEAST_SOFTENING 1e-9 /* smaller, and its cube would underflow */
#define LARGEST_VALUE 1e15   /* larger, and a square would overflow */

static double power_of_two_near(double value)
{
    return value > 0 ? exp2(round(log2(value))) : 1;
}

static float bounded(double value)
{
    return (float)fmax(-LARGEST_VALUE, fmin(value, LARGEST_VALUE));
}

static void choose_units(simulation *simulation, const scene *scene, const scene_bulk *bulk)
{
    double mass = 0;
    for (size_t i = 0; i < scene->count; i++)
        mass += scene->particles[i].mass;

    simulation->length_unit = power_of_two_near(bulk->radius);
    simulation->mass_unit = power_of_two_near(mass);
    simulation->time_unit = sqrt(pow(simulation->length_unit, 3) / simulation->mass_unit);

    double softening = scene_softening(scene, bulk) / simulation->length_unit;
    float usable = bounded(fmax(softening, LEAST_SOFTENING));
    simulation->bodies.softening_squared = usable * usable;
}

static via_status allocate(simulation *simulation)
{
    via_bridge *bridge = simulation->bridge;
    via_nbody *bodies = &simulation->bodies;
    bodies->slices = 1;
#ifdef VIA_WITH_CUDA
    const via_bridge_info *info = via_bridge_get_info(bridge);
    if (info->capabilities & VIA_CAPABILITY_CUDA_KERNELS)
        bodies->slices = via_nbody_cuda_slices(bodies->count, info->compute_units);
#endif

    size_t count = bodies->count;
    size_t vectors = (3 + (size_t)bodies->slices) * count;
    void *memory = NULL;
    VIA_TRY(via_stream_create(bridge, &simulation->stream));
    VIA_TRY(via_memory_create(bridge, vectors * sizeof(via_vector) + count * sizeof(uint32_t),
                              &memory));
    bodies->positions = memory;
    bodies->velocities = bodies->positions + count;
    bodies->accelerations = bodies->velocities + count;
    bodies->partial_sums = bodies->accelerations + count;
    simulation->colours = (uint32_t *)(bodies->positions + vectors);
    return VIA_OK;
}

via_status simulation_load(const simulation *simulation, const scene *scene, const scene_bulk *bulk)
{
    size_t count = scene->count;
    via_vector *state = malloc(2 * count * sizeof *state);
    if (!state)
        return VIA_NO_MEMORY("the particles");

    double per_speed = simulation->time_unit / simulation->length_unit;
    for (size_t i = 0; i < count; i++) {
        const particle *particle = &scene->particles[i];
        float at[3];
        float speed[3];
        for (int axis = 0; axis < 3; axis++) {
            at[axis] =
                bounded((particle->position[axis] - bulk->centre[axis]) / simulation->length_unit);
            speed[axis] = bounded(particle->velocity[axis] * per_speed);
        }
        state[i] =
            (via_vector){at[0], at[1], at[2], (float)(particle->mass / simulation->mass_unit)};
        state[count + i] = (via_vector){speed[0], speed[1], speed[2], 0};
    }

    via_status status = via_memory_write(simulation->bridge, simulation->bodies.positions, state,
                                         2 * count * sizeof *state, simulation->stream);
    free(state);
    VIA_TRY(status);
    return via_memory_write(simulation->bridge, simulation->colours, scene->colours,
                            count * sizeof *scene->colours, simulation->stream);
}

via_status simulation_create(via_bridge *bridge, const scene *scene, const scene_bulk *bulk,
                             simulation *created)
{
    *created = (simulation){.bridge = bridge, .bodies.count = (uint32_t)scene->count};
    choose_units(created, scene, bulk);
    VIA_TRY(allocate(created));
    return simulation_load(created, scene, bulk);
}

static via_status run(const simulation *simulation, via_nbody_action action)
{
    via_nbody_job job = {simulation->bodies, action, simulation->time_step};
    return VIA_DISPATCH(via_nbody, simulation->bridge, &job, simulation->stream);
}

via_status simulation_step(const simulation *simulation)
{
    return run(simulation, VIA_NBODY_STEP);
}

typedef struct measures {
    double energy;
    double strongest_pull;
    double typical_speed;
} measures;

static double length_squared(via_vector vector)
{
    return (double)vector.x * vector.x + (double)vector.y * vector.y + (double)vector.z * vector.z;
}

/* In the frame of the centre of mass, since the energy of bulk motion would hide a drift. */
static double kinetic_energy(const via_vector *positions, const via_vector *velocities,
                             size_t count)
{
    double mass = 0;
    double momentum[3] = {0};
    for (size_t i = 0; i < count; i++) {
        mass += positions[i].w;
        momentum[0] += (double)positions[i].w * velocities[i].x;
        momentum[1] += (double)positions[i].w * velocities[i].y;
        momentum[2] += (double)positions[i].w * velocities[i].z;
    }

    double energy = 0;
    for (size_t i = 0; i < count && mass > 0; i++) {
        double x = velocities[i].x - momentum[0] / mass;
        double y = velocities[i].y - momentum[1] / mass;
        double z = velocities[i].z - momentum[2] / mass;
        energy += positions[i].w * (x * x + y * y + z * z) / 2;
    }
    return energy;
}

static measures sum_up(size_t count, const via_vector *state)
{
    const via_vector *velocities = state + count;
    const via_vector *pulls = velocities + count;
    measures total = {.energy = kinetic_energy(state, velocities, count)};

    for (size_t i = 0; i < count; i++) {
        total.energy -= (double)state[i].w * pulls[i].w / 2;
        total.strongest_pull = fmax(total.strongest_pull, sqrt(length_squared(pulls[i])));
        total.typical_speed += sqrt(length_squared(velocities[i])) / (double)count;
    }
    return total;
}

static via_status measure(const simulation *simulation, measures *total)
{
    VIA_TRY(run(simulation, VIA_NBODY_MEASURE));
    size_t size = 3 * sizeof(via_vector) * simulation->bodies.count;
    via_vector *state = malloc(size);
    if (!state)
        return VIA_NO_MEMORY("measuring the energy");

    via_status status = via_memory_read(simulation->bridge, simulation->bodies.positions, state,
                                        size, simulation->stream);
    if (status == VIA_OK)
        *total = sum_up(simulation->bodies.count, state);
    free(state);
    return status;
}

via_status simulation_start(simulation *simulation, double time_step, double *energy)
{
    measures total;
    VIA_TRY(measure(simulation, &total));
    *energy = total.energy;

    /* A softening wider than the scene makes it a harmonic oscillator, whose period the step must
     * resolve. The scene's radius, which is near 1, then takes its place. */
    double softening = fmin(sqrt((double)simulation->bodies.softening_squared), 1);
    double chosen = 1;
    if (total.strongest_pull > 0)
        chosen = STEP_ACCURACY * sqrt(softening / total.strongest_pull);
    if (total.typical_speed > 0)
        chosen = fmin(chosen, LONGEST_STRIDE / total.typical_speed);

    simulation->time_step = bounded(time_step > 0 ? time_step / simulation->time_unit : chosen);
    return VIA_OK;
}

via_status simulation_energy(const simulation *simulation, double *energy)
{
    measures total;
    VIA_TRY(measure(simulation, &total));
    *energy = total.energy;
    return VIA_OK;
}
