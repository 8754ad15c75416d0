/* Tipsy snapshots, in either byte order: a header, then gas, dark and star records of floats. */
#ifndef DEMOS_FILES_TIPSY_H
#define DEMOS_FILES_TIPSY_H

#include "files/particle_file.h"

via_status tipsy_open(particle_file *file);

/* Reads at least one particle, and at most PARTICLE_BATCH. */
via_status tipsy_read(particle_file *file, particle *particles, size_t *count);

#endif
