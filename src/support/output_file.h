/* A file that appears whole or not at all: it is written beside its path, then renamed. */
#ifndef VIA_SUPPORT_OUTPUT_FILE_H
#define VIA_SUPPORT_OUTPUT_FILE_H

#include <viaduct/base.h>

#include <limits.h>
#include <stdio.h>

typedef struct via_output_file {
    FILE *stream;
    char path[PATH_MAX];
    char temporary[PATH_MAX]; /* empty for a device or a pipe, which is written directly */
} via_output_file;

via_status via_output_open(const char *path, via_output_file *file);

/* Keeps the file if `status` is VIA_OK and every byte reached it. Returns the final status. */
via_status via_output_close(via_output_file *file, via_status status);

/* Whether `path` could be written, for refusing before long work. Leaves nothing behind. */
via_status via_output_check(const char *path);

#endif
