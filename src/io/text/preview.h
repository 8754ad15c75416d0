/* A look at a text's first lines, for recognising its format. */
#ifndef VIA_IO_TEXT_PREVIEW_H
#define VIA_IO_TEXT_PREVIEW_H

#include "io/source.h"
#include "io/text/numeral.h"

#define PREVIEW_LINES 8
#define PREVIEW_WORDS 4

typedef struct preview_line {
    bytes text;
    cell words[PREVIEW_WORDS]; /* the first few, between blanks */
    size_t count;              /* of all its words */
    size_t numbers;            /* among them */
} preview_line;

/* Lines past the end are empty. */
typedef struct preview {
    preview_line lines[PREVIEW_LINES];
} preview;

/* Takes the first line off `rest`. */
preview_line io_preview_line(bytes *rest);
preview io_preview(bytes start);

/* Whether the line holds one whole number and nothing else. */
bool io_preview_is_count(const preview_line *line);

bool io_bytes_contain(bytes seen, const char *text);

#endif
