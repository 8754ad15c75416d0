/* The lines of a text, with any line ending. */
#ifndef VIA_IO_TEXT_LINES_H
#define VIA_IO_TEXT_LINES_H

#include "io/source.h"

#include <inttypes.h>

#define SHOWN 40 /* characters of a line or a cell, in a message */

/* Start with {.source = source}. The latest line's number, from 1, is `source->line`. */
typedef struct lines {
    source *source;
    char *text; /* the latest line, without its ending */
    size_t length;
    size_t capacity;
} lines;

void io_lines_close(lines *lines);

/* It takes nothing past the line's ending, so binary data may follow. */
via_status io_lines_next(lines *lines, bool *found);

/* Passes over blank lines. */
via_status io_lines_next_filled(lines *lines, bool *found);

/* Adds the next line to the latest, after a space. */
via_status io_lines_extend(lines *lines, bool *found);

#define LINE_FAIL(source, format, ...)                                                             \
    SOURCE_FAIL(source, "line %" PRIu64 ": " format, (source)->line, __VA_ARGS__)

#endif
