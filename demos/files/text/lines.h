/* The lines of a text in UTF-8 or UTF-16, with any line ending and with or without a byte-order
 * mark. Other 8-bit encodings pass through. */
#ifndef DEMOS_FILES_TEXT_LINES_H
#define DEMOS_FILES_TEXT_LINES_H

#include "demos/files/source.h"

typedef struct lines {
    source *source;
    size_t unit; /* bytes in a code unit: 1 or 2 */
    bool big_endian;
    uint64_t number; /* of the latest line, from 1 */
    char *text;      /* that line, without its ending */
    size_t length;
    size_t capacity;
} lines;

/* Whether a file that starts so is text. */
bool lines_recognise(bytes start);

bool lines_start_with(bytes start, const char *prefix);

/* Close it after a failure too. */
via_status lines_open(source *source, lines *opened);
void lines_close(lines *lines);

via_status lines_next(lines *lines, bool *found);

/* Adds the next line to the latest, after a space. */
via_status lines_extend(lines *lines, bool *found);

#endif
