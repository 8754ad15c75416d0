/* Some particles of a file, one array for each attribute. */
#ifndef DEMOS_FILES_PARTICLE_BATCH_H
#define DEMOS_FILES_PARTICLE_BATCH_H

#include <stdbool.h>
#include <stddef.h>

#define PARTICLE_BATCH 1024

typedef enum particle_kind {
    PARTICLE_GAS,
    PARTICLE_DARK,
    PARTICLE_STAR,
    PARTICLE_KINDS,
} particle_kind;

typedef enum attribute {
    POSITION = 0, /* these three take three places each */
    VELOCITY = 3,
    COLOUR = 6, /* in the file's own scale */
    MASS = 9,
    SOFTENING = 10,
    ATTRIBUTES = 11,
} attribute;

/* An attribute that the file lacks is zero. */
typedef struct particle_batch {
    size_t count;
    particle_kind kind;
    double values[ATTRIBUTES][PARTICLE_BATCH];
} particle_batch;

/* Which attribute a column or property of this name holds, or ATTRIBUTES. Case, punctuation and a
 * unit in brackets are ignored. */
attribute attribute_named(const char *name, size_t length);

/* Where an unnamed table of this width may keep its colours, or 0. */
size_t colour_column_of(size_t width);

/* Whether the colours are whole numbers to 255, as an unnamed normal or velocity would not be. */
bool batch_has_colours(const particle_batch *batch);

#endif
