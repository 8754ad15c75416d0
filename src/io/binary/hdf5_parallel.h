/* Reading many rows of a dataset on all processors, which libhdf5 does on one. It covers the two
 * layouts that simulations write: a plain run of values, and chunks under deflate. */
#ifndef VIA_IO_BINARY_HDF5_PARALLEL_H
#define VIA_IO_BINARY_HDF5_PARALLEL_H

#include "io/binary/hdf5_dataset.h"
#include "io/frame.h"

/* As io_hdf5_dataset_read, to which it leaves the other layouts. */
via_status io_hdf5_read_parallel(const hdf5_file *file, const hdf5_dataset *dataset, uint64_t first,
                                 size_t count, column *column);

#endif
