/* LASzip's reader, on a stream of ours, giving records as LAS stores them. */
#ifndef VIA_IO_BINARY_LAZ_DECODER_H
#define VIA_IO_BINARY_LAZ_DECODER_H

#include <viaduct/base.h>

VIA_BEGIN_C

typedef struct laz_decoder laz_decoder;

typedef struct laz_input {
    /* Gives the number of bytes, 0 at the end. Several decoders call it at once. */
    size_t (*read)(void *user, uint64_t offset, unsigned char *data, size_t size);
    void *user;
    uint64_t size;

    /* Of a record; 0 for a part that it lacks. */
    bool extended;
    size_t time;
    size_t colour;
    size_t infrared;
    size_t waveform;
    size_t extra;
    size_t record_size;
} laz_input;

/* NULL if there is no memory. `input` must outlive it. */
laz_decoder *io_laz_decoder_create(const laz_input *input);
void io_laz_decoder_destroy(laz_decoder *decoder);

/* Decodes the points from `first` on, and says how many it could. */
size_t io_laz_decode(laz_decoder *decoder, uint64_t first, size_t count, unsigned char *records);

/* LASzip's reason, if it has refused to start on the input; otherwise NULL. */
const char *io_laz_decoder_refusal(const laz_decoder *decoder);

/* How far it has read in the input. */
uint64_t io_laz_decoder_offset(const laz_decoder *decoder);

VIA_END_C

#endif
