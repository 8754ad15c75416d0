#include "bench/references/references.h"

#include <stdlib.h>

#define SAMPLES 64
#define TOLERANCE 1e-4 /* on the relative 2-norm of the error */

static via_status compare_pulls(const via_nbody *bodies, const via_vector *state)
{
    size_t count = bodies->count;
    double error = 0;
    double norm = 0;
    for (size_t sample = 0; sample < SAMPLES; sample++) {
        size_t i = sample * (count - 1) / (SAMPLES - 1);
        double pull[3] = {0};
        for (const via_vector *other = state; other < state + count; other++) {
            double apart[] = {(double)other->x - state[i].x, (double)other->y - state[i].y,
                              (double)other->z - state[i].z};
            double squared = bodies->softening_squared + apart[0] * apart[0] + apart[1] * apart[1] +
                             apart[2] * apart[2];
            for (size_t axis = 0; axis < 3; axis++)
                pull[axis] += other->w * apart[axis] / (squared * sqrt(squared));
        }

        via_vector found = state[2 * count + i];
        error += pow(found.x - pull[0], 2) + pow(found.y - pull[1], 2) + pow(found.z - pull[2], 2);
        norm += pow(pull[0], 2) + pow(pull[1], 2) + pow(pull[2], 2);
    }
    if (sqrt(error) <= TOLERANCE * sqrt(norm))
        return VIA_OK;
    return VIA_FAIL(VIA_ERROR_DRIVER, "the pulls have a relative error of %g", sqrt(error / norm));
}

via_status reference_check_gravity(const simulation *simulation)
{
    VIA_TRY(simulation_step(simulation));
    size_t size = 3 * sizeof(via_vector) * simulation->bodies.count;
    via_vector *state = malloc(size);
    if (!state)
        return VIA_NO_MEMORY("the bodies");

    via_status status = via_memory_read(simulation->bridge, simulation->bodies.positions, state,
                                        size, simulation->stream);
    if (status == VIA_OK)
        status = compare_pulls(&simulation->bodies, state);
    free(state);
    return status;
}
