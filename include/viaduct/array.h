/* Arrays as numerical libraries have them, in libviaduct_view. The conventions in
 * <viaduct/viaduct.h> apply. */
#ifndef VIADUCT_ARRAY_H
#define VIADUCT_ARRAY_H

#include <viaduct/viaduct.h>

VIA_BEGIN_C

#define VIA_MAX_DIMENSIONS 5

/* Calls that take one can fail with VIA_ERROR_LIMIT: too many dimensions, or over 2^48 elements. */
typedef struct via_array_desc {
    size_t struct_size;
    const void *memory;     /* the first element, in compute memory or a mapping; aligned to it */
    const uint64_t *shape;  /* one extent for each dimension, the slowest first */
    const int64_t *strides; /* in bytes, and perhaps zero or negative; default: packed */
    uint32_t dimensions;
    via_scalar type; /* required */
} via_array_desc;

/* Queues one kernel that packs the array into the `size` bytes at `memory`, which do not overlap
 * it. `type` is the array's own, VIA_SCALAR_F32, VIA_SCALAR_F64 or, for narrower integers,
 * VIA_SCALAR_I64. Errors: VIA_ERROR_OUT_OF_RANGE. */
via_status via_array_pack(via_bridge *bridge, const via_array_desc *array, via_scalar type,
                          void *memory, size_t size, via_stream stream);

VIA_END_C

#endif
