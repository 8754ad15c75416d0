/* One file of a snapshot in Gadget's layout: /Header, and a group for each type of particle. */
#ifndef VIA_IO_BINARY_SNAPSHOT_FILE_H
#define VIA_IO_BINARY_SNAPSHOT_FILE_H

#include "io/binary/hdf5_dataset.h"
#include "io/frame.h"

#define PARTICLE_TYPES 16

/* Zeros where the file does not say, but for the time, which is NaN. */
typedef struct snapshot_header {
    double time;
    double files;
    double masses[PARTICLE_TYPES];
    double counts[PARTICLE_TYPES];
    double totals[PARTICLE_TYPES]; /* over all files */
    bool has_counts;
} snapshot_header;

/* The datasets of one type that have a row for each particle. Zeros are an empty group. */
typedef struct snapshot_group {
    hdf5_dataset *datasets;
    size_t dataset_count;
    uint64_t count; /* of particles */
} snapshot_group;

void io_snapshot_read_header(const hdf5_file *file, snapshot_header *header);

/* A type that the file lacks has a count of 0. Close it after a failure too. */
via_status io_snapshot_group_open(const io_frame *frame, const hdf5_file *file,
                                  const snapshot_header *header, unsigned type,
                                  snapshot_group *group);
void io_snapshot_group_close(snapshot_group *group);

/* Inside its group. The codes have several names for masses and velocities, which become one. */
const char *io_snapshot_dataset_name(const hdf5_dataset *dataset);

#endif
