/* A dataset with a row of numbers for each particle. */
#ifndef VIA_IO_BINARY_HDF5_DATASET_H
#define VIA_IO_BINARY_HDF5_DATASET_H

#include "io/binary/field.h"
#include "io/binary/hdf5_file.h"

#define HDF5_NAME_SIZE 256

typedef struct hdf5_dataset {
    char path[HDF5_NAME_SIZE]; /* in the file */
    hid_t id;                  /* 0 unless it is a vector or a matrix of numbers */
    field type;
    uint64_t rows;
    uint64_t width;
    uint64_t offset; /* in the file, if it is one plain run of values there; otherwise 0 */
    size_t chunk[2]; /* rows and columns, if it has chunks */
    bool deflated;   /* its type is native, and its filters are deflate and at most these two: */
    bool shuffled;   /* shuffle before it, and Fletcher's sum after it */
    double unpacked; /* the bytes that reading it may unpack */
    char filter[HDF5_NAME_SIZE / 4]; /* one that it needs, and this HDF5 lacks */
} hdf5_dataset;

/* Data that is kept in other files is an error. Close it after a failure too. */
via_status io_hdf5_dataset_open(const hdf5_file *file, const char *path, hdf5_dataset *dataset);
void io_hdf5_dataset_close(hdf5_dataset *dataset);

via_status io_hdf5_dataset_read(const hdf5_file *file, const hdf5_dataset *dataset, via_scalar type,
                                uint64_t first, size_t count, void *values);

#endif
