#include "io/reader/colour_scale.h"

#define MOST_OVERSHOOT 0.5 /* the share of float channels that may be too bright */

void io_tally_colours(colour_tally *tally, const via_particle_batch *batch)
{
    colour_tally sum = *tally;
    for (size_t channel = 0; channel < 3 && sum.above_byte <= sum.lit / 2; channel++) {
        const double *values = batch->roles[VIA_ROLE_COLOUR + channel];
        for (size_t i = 0; i < batch->count; i++) {
            sum.lit += values[i] > 0;
            sum.above_one += values[i] > 1;
            sum.above_byte += values[i] > UINT8_MAX;
        }
    }
    *tally = sum;
}

/* Floats overshoot after filtering or fitting, and integers never do. */
double io_colour_scale(const colour_tally *tally, via_scalar type)
{
    bool floats = type == VIA_SCALAR_F16 || type == VIA_SCALAR_F32 || type == VIA_SCALAR_F64;
    double allowed = floats ? MOST_OVERSHOOT * (double)tally->lit : 0;
    if ((double)tally->above_byte > allowed)
        return UINT16_MAX;
    return type == VIA_SCALAR_U8 || (double)tally->above_one > allowed ? UINT8_MAX : 1;
}
