/* The text form of a format whose header gives each value's type. */
#ifndef VIA_IO_BINARY_ASCII_H
#define VIA_IO_BINARY_ASCII_H

#include "io/binary/field.h"
#include "io/frame.h"
#include "io/text/lines.h"
#include "io/text/row.h"

/* Floats become doubles, since text often has more digits than its header's type can hold. */
static inline field ascii_type(field type)
{
    return type.kind == FIELD_FLOAT ? (field){.kind = FIELD_FLOAT, .size = sizeof(double)} : type;
}

/* Splits the next line that is not blank. The end of the file is an error. */
via_status io_ascii_next(lines *lines, row *words);

via_status io_ascii_number(const source *source, cell word, double *value);

/* `index` counts the column's values in the batch. A column of integers becomes one of doubles if
 * the first batch needs that. */
via_status io_ascii_store(const io_frame *frame, column *column, size_t index, cell word);

/* After the last point, warns if more lines follow. */
via_status io_ascii_check_end(const io_frame *frame, lines *lines);

#endif
