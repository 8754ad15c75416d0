/* A fast look at many values, for what could make a particle invalid. */
#ifndef VIA_IO_FLOAT_TRAITS_H
#define VIA_IO_FLOAT_TRAITS_H

#include <viaduct/format.h>

enum {
    ALL_FINITE = 1 << 0,
    NONE_NEGATIVE = 1 << 1,
};

/* Those of the bits above that hold. It gives none for a type other than F32 and F64. */
unsigned io_float_traits(via_scalar type, const void *values, size_t count);

#endif
