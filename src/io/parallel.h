/* Independent tasks, shared among the processors. */
#ifndef VIA_IO_PARALLEL_H
#define VIA_IO_PARALLEL_H

#include <stdbool.h>
#include <stddef.h>

/* Calls `task` with each index below `count`, on this thread and others. It is false as soon as a
 * task is, and later ones may then not run. */
bool io_parallel(size_t count, bool (*task)(const void *user, size_t index), const void *user);

#endif
