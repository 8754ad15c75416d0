/* Using libhdf5 inside a program that may use it too. */
#ifndef VIA_IO_BINARY_HDF5_FILE_H
#define VIA_IO_BINARY_HDF5_FILE_H

#include "io/source.h"

#include <hdf5.h>

/* Runs `work` with HDF5's printing off, and leaves its error stack as it was. Every call into HDF5
 * is made inside it. */
via_status io_hdf5_run(via_status (*work)(void *argument), void *argument);

/* Zeros are a closed file. */
typedef struct hdf5_file {
    source named; /* for messages; only its name is set */
    char *path;   /* NULL for an image in memory */
    uint64_t size;
    hid_t id;
    hid_t groups; /* access properties, which refuse links to other files */
    hid_t datasets;
} hdf5_file;

/* `image` is NULL, or the file's `size` bytes. Close it after a failure too. */
via_status io_hdf5_open(const char *path, const char *name, void *image, uint64_t size,
                        hdf5_file *file);
void io_hdf5_close(hdf5_file *file);

/* Fails with HDF5's reason for the call that has just failed. */
via_status io_hdf5_fail(const hdf5_file *file, const char *object);

/* Of any kind. It accepts 0 and failures. */
void io_hdf5_release(hid_t id);

/* Reads an attribute of /Header with at most `most` numbers, and says whether there is one. */
bool io_hdf5_header_numbers(const hdf5_file *file, const char *name, double *numbers, size_t most);

#endif
