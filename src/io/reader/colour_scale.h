/* Whether a file's colours run to 1, to 255 or to 65,535. */
#ifndef VIA_IO_READER_COLOUR_SCALE_H
#define VIA_IO_READER_COLOUR_SCALE_H

#include <viaduct/io.h>

/* Of the channels so far. */
typedef struct colour_tally {
    uint64_t lit;
    uint64_t above_one;
    uint64_t above_byte;
} colour_tally;

void io_tally_colours(colour_tally *tally, const via_particle_batch *batch);
double io_colour_scale(const colour_tally *tally, via_scalar type);

#endif
