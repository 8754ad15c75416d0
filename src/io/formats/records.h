/* What the formats share that have a particle on each line, with blanks between its values. */
#ifndef VIA_IO_FORMATS_RECORDS_H
#define VIA_IO_FORMATS_RECORDS_H

#include "io/text/preview.h"
#include "io/text/store.h"

/* It comes first in such a format's state. */
typedef struct text_records {
    lines lines;
    row words;
} text_records;

/* Whether a line that starts so begins a frame. */
typedef bool (*frame_test)(bytes line);

/* Splits the next line that is not blank. Nothing is found at the end of the file, or of the frame
 * if `starts_frame` is not NULL. */
via_status io_text_records_next(text_records *records, frame_test starts_frame, bool *found);

/* Takes the source to the next frame, or to its end. `whole` is false if it ends early. */
via_status io_text_records_pass(text_records *records, frame_test starts_frame, uint64_t claimed,
                                bool *whole);

/* Reads lines of exactly `width` values. A frame ends where the next begins, whatever it claims. */
via_status io_text_records_read(io_frame *frame, frame_test starts_frame, size_t width,
                                size_t *count);

/* At the end of a frame, warns if its header claimed another count. */
void io_text_records_check_count(const io_frame *frame);

/* A column for each name. Each name has a space after it. */
via_status io_text_records_add_columns(io_frame *frame, const char *names, via_scalar type);

void io_text_records_destroy(text_records *records);
void io_text_records_close(io_frame *frame);

#endif
