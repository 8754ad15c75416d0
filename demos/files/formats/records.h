/* Particles as binary records of one size. */
#ifndef DEMOS_FILES_FORMATS_RECORDS_H
#define DEMOS_FILES_FORMATS_RECORDS_H

#include "demos/files/formats/field.h"
#include "demos/files/particle_batch.h"
#include "demos/files/source.h"

#define LONGEST_RECORD 65535

typedef struct record_layout {
    size_t size;
    field fields[ATTRIBUTES]; /* of size 0 for an attribute that is absent */
    size_t offsets[ATTRIBUTES];
} record_layout;

void records_decode_field(field field, const unsigned char *data, size_t stride, size_t count,
                          double *values);

/* Reads at least one record, and at most `left`. */
via_status records_read(source *source, const record_layout *layout, uint64_t left,
                        particle_batch *batch);

#endif
