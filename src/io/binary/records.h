/* Binary records of one size, and the columns that their fields go to. */
#ifndef VIA_IO_BINARY_RECORDS_H
#define VIA_IO_BINARY_RECORDS_H

#include "io/binary/field.h"
#include "io/frame.h"

#define LONGEST_RECORD SOURCE_WINDOW

typedef struct record_field {
    field type;
    size_t offset;
    uint32_t column;
    uint8_t shift; /* with `bits`, for a part of one byte */
    uint8_t bits;
    bool scaled; /* the column holds doubles: the value times `scale`, plus `origin` */
    double scale;
    double origin;
    size_t characters; /* not 0 for text, which becomes labels; `type` is one character */
} record_field;

/* Zeros are an empty layout. */
typedef struct record_layout {
    size_t size;
    record_field *fields;
    uint32_t count;
} record_layout;

/* Adds the field and a column for it. It does not change the layout's size. */
via_status io_records_add(io_frame *frame, record_layout *layout, const char *name, size_t length,
                          record_field field, uint32_t components);
void io_records_destroy(record_layout *layout);

/* Fills the field's column from place `first` on. Its first value is at `data`. */
via_status io_records_decode_field(io_frame *frame, const record_field *field,
                                   const unsigned char *data, size_t stride, size_t first,
                                   size_t count);

/* The same for every field of `count` records. */
via_status io_records_decode(io_frame *frame, const record_layout *layout,
                             const unsigned char *data, size_t first, size_t count);

/* A batch of at most `left` records, from the source. */
via_status io_records_read(io_frame *frame, const record_layout *layout, uint64_t left,
                           size_t *count);

/* For when `frame->count` records have been read, and the source should be at its end or at byte
 * `end`. If whole records follow, the count grows. Anything but padding gets a warning. */
via_status io_records_recount(io_frame *frame, size_t record_size, uint64_t end);

/* Copies `count` runs of `components` values, into the host's byte order. Strides are in bytes. */
void io_copy_values(field type, size_t components, const unsigned char *from, size_t from_stride,
                    unsigned char *to, size_t to_stride, size_t count);

/* `count` of a value, or of the nearest that the type has. An integer has 0 for a NaN. */
void io_fill_values(via_scalar type, double value, void *values, size_t count);

#endif
