/* The header of NumPy's .npy format, versions 1 to 3, for plain arrays of numbers. */
#ifndef DEMOS_FILES_FORMATS_NPY_H
#define DEMOS_FILES_FORMATS_NPY_H

#include "demos/files/formats/field.h"
#include "demos/files/source.h"

#define NPY_MAGIC "\x93NUMPY"

typedef struct npy_header {
    field element;
    bool by_column; /* Fortran's order */
    int dimensions;
    uint64_t rows;    /* 1 if there are no dimensions */
    uint64_t columns; /* 1 if there are fewer than two */
} npy_header;

/* Leaves the source at the first element, and checks that the file is long enough. */
via_status npy_read_header(source *source, npy_header *header);

#endif
