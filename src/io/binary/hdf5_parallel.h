/* Reading many rows of a dataset on all processors, which libhdf5 does on one. It covers the two
 * layouts that simulations write: a plain run of values, and chunks under deflate. */
#ifndef VIA_IO_BINARY_HDF5_PARALLEL_H
#define VIA_IO_BINARY_HDF5_PARALLEL_H

#include "io/binary/hdf5_dataset.h"

/* Reads the first few of `count` rows, in the dataset's own type, and returns how many. It is 0 for
 * another layout, for a row inside a chunk, and for damage, which libhdf5 is left to describe. */
size_t io_hdf5_read_parallel(const hdf5_file *file, const hdf5_dataset *dataset, uint64_t first,
                             size_t count, void *values);

#endif
