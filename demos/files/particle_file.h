/* Reading particles from a file of any known format, a batch at a time. */
#ifndef DEMOS_FILES_PARTICLE_FILE_H
#define DEMOS_FILES_PARTICLE_FILE_H

#include "demos/files/formats/format.h"

/* Reads the header from a source that is open, and checks it against the file's size. Closing the
 * file closes the source, and is needed after a failure too. */
via_status particle_file_start(particle_file *file);
via_status particle_file_open(const char *path, decimal_mark mark, particle_file *file);
void particle_file_close(particle_file *file);

typedef via_status (*particle_visitor)(void *user, const particle_file *file,
                                       const particle_batch *batch);

/* Visits every valid particle in order. A file with none is an error. */
via_status particle_file_read(particle_file *file, particle_visitor visit, void *user);

/* From 0 to 1, or negative if that is not known. */
double particle_file_progress(const particle_file *file);

#endif
