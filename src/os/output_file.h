/* A file that appears whole or not at all. It has no name until it is complete, so a process that
 * is killed leaves nothing behind. */
#ifndef VIA_OS_OUTPUT_FILE_H
#define VIA_OS_OUTPUT_FILE_H

#include <viaduct/base.h>

#include <limits.h>
#include <stdio.h>

typedef struct via_output_file {
    FILE *stream;            /* the nameless file, which can also be read */
    char path[PATH_MAX];     /* as it was given, for messages */
    int folder;              /* a descriptor, which a change of directory does not affect */
    char name[NAME_MAX + 1]; /* in that folder */
    bool in_place;           /* a device or a pipe is written to, and not replaced */
} via_output_file;

/* After a failure there is nothing to close. */
via_status via_output_open(const char *path, via_output_file *file);

/* Keeps the file if `status` is VIA_OK and every byte reached it. Returns the final status. */
via_status via_output_close(via_output_file *file, via_status status);

/* Whether `path` could be written, for refusing before long work. Leaves nothing behind. */
via_status via_output_check(const char *path);

#endif
