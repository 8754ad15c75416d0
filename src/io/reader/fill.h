/* The cursor's part of via_reader_fill. */
#ifndef VIA_IO_READER_FILL_H
#define VIA_IO_READER_FILL_H

#include "io/reader/cursor.h"

/* `count` may be 0 before the cursor has ended. */
via_status io_cursor_fill(cursor *cursor, void *const *arrays, size_t capacity, size_t *count);

#endif
