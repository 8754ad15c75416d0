/* Putting cells of text into a frame's columns. `index` counts the values of the batch. */
#ifndef VIA_IO_TEXT_STORE_H
#define VIA_IO_TEXT_STORE_H

#include "io/frame.h"
#include "io/text/lines.h"
#include "io/text/row.h"

/* A column of I64 becomes one of F64 unless the value is whole. */
void io_store_number(column *column, size_t index, double value, bool whole);
void io_store_numeral(column *column, size_t index, const numeral *numeral);

via_status io_store_label(column *column, size_t index, cell cell);

/* Stores a NaN, and keeps the column's first such message from via_error_message(). */
via_status io_store_fault(column *column, size_t index);

/* One particle, from the words of a line that a program wrote. They fill the columns in order, and
 * as far as they go. The frame's first particle settles which columns hold labels. */
via_status io_store_words(io_frame *frame, size_t particle, const cell *words, size_t count);

#endif
