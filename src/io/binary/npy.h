/* Points as a plain NumPy array: one to a row or, in a long array of few rows, one to a column. */
#ifndef VIA_IO_BINARY_NPY_H
#define VIA_IO_BINARY_NPY_H

#include "io/binary/npy_header.h"

typedef struct npy_table {
    uint64_t count; /* of points */
    uint64_t width;
    bool by_attribute; /* each attribute is one run of `count` values */
} npy_table;

/* Which way round the array is, from its shape alone. */
npy_table io_npy_table(const npy_header *header);
npy_table io_npy_table_as(const npy_header *header, bool transposed);

/* An unnamed column for each attribute, as if the values were stored point by point. */
via_status io_npy_add_table(io_frame *frame, const npy_header *header, npy_table table,
                            record_layout *layout);

#endif
