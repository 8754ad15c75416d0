/* The bytes of a file or a pipe, with room to look ahead. */
#ifndef DEMOS_FILES_SOURCE_H
#define DEMOS_FILES_SOURCE_H

#include "base/common.h"

#include <stdio.h>

#define SOURCE_WINDOW ((size_t)1 << 18) /* the most bytes that can be seen at once */

typedef struct source {
    char name[VIA_MESSAGE_SIZE / 4]; /* as a message shows it */
    FILE *stream;
    int64_t size;    /* in bytes, or -1 for a pipe */
    uint64_t offset; /* of the next byte */
    unsigned char *window;
    size_t begin;
    size_t end;
} source;

typedef struct bytes {
    const unsigned char *data; /* valid until the source is read again */
    size_t size;
} bytes;

/* "-" is standard input. Close it after a failure too. */
via_status source_open(const char *path, source *opened);

/* Takes the stream over. */
via_status source_adopt(FILE *stream, const char *name, int64_t size, source *opened);
void source_close(source *source);

/* Shows at least `wanted` bytes, or all that are left, and takes none. */
via_status source_peek(source *source, size_t wanted, bytes *seen);

/* Takes bytes that have been seen. */
void source_drop(source *source, size_t size);

/* Too few bytes is an error that says the file ends `where`. */
via_status source_take(source *source, size_t size, const char *where, const unsigned char **data);
via_status source_skip(source *source, uint64_t size, const char *where);

/* For reading the rest in any order, straight from `stream`, where it then begins at `start`. The
 * rest of a pipe goes to a temporary file. */
via_status source_hold_rest(source *source, int64_t *start);

/* Refuses a header that claims more than the rest of the file can hold. */
via_status source_check_claim(const source *source, uint64_t count, uint64_t size_each,
                              const char *what);

/* Sets a message that starts with the source's name. */
void source_complain(const source *source, const char *format, ...) VIA_PRINTF(2, 3);
#define SOURCE_FAIL(source, ...) (source_complain(source, __VA_ARGS__), VIA_ERROR_FILE)

bool bytes_start_with(bytes seen, const char *prefix);

#endif
