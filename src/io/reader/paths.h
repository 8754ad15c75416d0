/* The files of a series, in the order in which they play. */
#ifndef VIA_IO_READER_PATHS_H
#define VIA_IO_READER_PATHS_H

#include "io/string_list.h"

typedef struct path_list {
    char **paths;
    size_t count;
} path_list;

/* A shell puts "frame10" before "frame2". Names in that order, which differ only in their numbers,
 * are sorted by those, with a warning. Destroy it after a failure too. */
via_status io_paths_create(const char *const *paths, size_t count, string_list *warnings,
                           path_list *created);
void io_paths_destroy(path_list *list);

#endif
