/* Arrays as numerical libraries have them. The conventions in <viaduct/viaduct.h> apply. */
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

/* Queue one kernel that copies a mapped image's level from or to an array, and converts its
 * elements. The stream is the one that maps or unmaps the image. On CUDA, a bridge's first such
 * call loads the kernel.
 *
 * The shape is the level's depth, height, width and channels; a depth or channel count of 1 may be
 * left out. Channels are in the format's own order. Three may stand for four: alpha is then written
 * as opaque, or not read. The type is the one that the format stores, or else:
 *  - for UNORM, any float. 0 to 1 is the whole range; values are clamped, and NaN is 0;
 *  - for FLOAT and depth, any float, rounded to the nearest;
 *  - for UINT and SINT, any integer, if the destination's type holds every value of the source's.
 * Floats are refused for sRGB, because they could mean linear light or encoded values.
 * via_image_copy_to_array writes to `array->memory`.
 * Errors: VIA_ERROR_NOT_MAPPED, VIA_ERROR_OUT_OF_RANGE (the level or the shape),
 * VIA_ERROR_UNSUPPORTED_FORMAT (the type). */
VIA_EXPORT via_status via_image_copy_from_array(via_bridge *bridge, via_resource image,
                                                uint32_t level, const via_array_desc *array,
                                                via_stream stream);
VIA_EXPORT via_status via_image_copy_to_array(via_bridge *bridge, via_resource image,
                                              uint32_t level, const via_array_desc *array,
                                              via_stream stream);

/* In libviaduct_view. Queues one kernel that packs the array into the `size` bytes at `memory`,
 * which do not overlap it. `type` is the array's own, VIA_SCALAR_F32, VIA_SCALAR_F64 or, for
 * narrower integers, VIA_SCALAR_I64. Errors: VIA_ERROR_OUT_OF_RANGE. */
VIA_VIEW_EXPORT via_status via_array_pack(via_bridge *bridge, const via_array_desc *array,
                                          via_scalar type, void *memory, size_t size,
                                          via_stream stream);

VIA_END_C

#endif
