/* Images that both sides share. They are mapped, unmapped and destroyed as buffers are. */
#ifndef VIADUCT_IMAGE_H
#define VIADUCT_IMAGE_H

#include <viaduct/resource.h>

VIA_BEGIN_C

typedef enum via_channel_type {
    VIA_CHANNEL_UNORM = 0, /* a texture reads it as a float from 0 to 1 */
    VIA_CHANNEL_SRGB = 1,  /* the same, decoded to linear light */
    VIA_CHANNEL_UINT = 2,
    VIA_CHANNEL_SINT = 3,
    VIA_CHANNEL_FLOAT = 4,
    VIA_CHANNEL_DEPTH = 5, /* a float */
    VIA_CHANNEL_SNORM = 6, /* a texture reads it as a float from -1 to 1 */
    VIA_CHANNEL_DEPTH_UNORM = 7,
} via_channel_type;

/* What one element of a mapping is. A mapping's width and height count elements. */
typedef enum via_texel_layout {
    VIA_LAYOUT_PLAIN = 0,      /* a texel, with channels of equal size */
    VIA_LAYOUT_PACKED = 1,     /* a texel, as one word */
    VIA_LAYOUT_COMPRESSED = 2, /* a block of 4 by 4 texels */
    /* A texel of one of two planes. The image is 2D, with one level, and the calls below take a
     * plane in place of a level. */
    VIA_LAYOUT_PLANAR = 3,
} via_texel_layout;

/* Static storage. Later releases may add fields. */
typedef struct via_format_info {
    const char *name; /* as it is spelt in C */
    via_channel_type type;
    uint32_t channels;   /* of the first plane */
    uint32_t texel_size; /* bytes in an element of the first plane */
    bool blue_first;     /* kernels see the channels in this order too */
    via_texel_layout layout;
    via_format elements[2]; /* the plain format of each plane's elements, or VIA_FORMAT_NONE */
} via_format_info;

typedef struct via_image_desc {
    size_t struct_size;
    via_shape shape;   /* default: VIA_SHAPE_2D */
    via_format format; /* default: VIA_FORMAT_RGBA8_UNORM */
    uint32_t width;    /* required */
    uint32_t height;   /* required */
    uint32_t depth;    /* the slices of a 3D image or the layers of an array; 1, or 6 for a cube */
    uint32_t levels;   /* default 1; at most 1 + log2 of the longest side */
    uint32_t usage;    /* via_usage bits; default: VIA_USAGE_SAMPLED */
    const char *label;
    uint32_t api_usage; /* more VkImageUsageFlags */
    uint32_t reserved;
} via_image_desc;

/* NULL for a number that is no format. They are numbered from 1 with no gaps. */
VIA_EXPORT const via_format_info *via_format_get_info(via_format format);

/* Says whether via_image_create would accept `desc`, and logs nothing. After
 * VIA_ERROR_UNSUPPORTED_FORMAT, `nearest` is the most similar plain format that it would accept, or
 * VIA_FORMAT_NONE. `nearest` may be NULL. CUDA's driver can still refuse to create depth, NV12 or
 * compressed arrays. Errors: those of via_image_create. */
VIA_EXPORT via_status via_image_check(via_bridge *bridge, const via_image_desc *desc,
                                      via_format *nearest);

/* Creates an idle image that reads as zeros.
 * Errors: VIA_ERROR_UNSUPPORTED_FORMAT, VIA_ERROR_OUT_OF_RANGE (an extent or the levels),
 * VIA_ERROR_OUT_OF_MEMORY, VIA_ERROR_LIMIT. */
VIA_EXPORT via_status via_image_create(via_bridge *bridge, const via_image_desc *desc,
                                       via_resource *image);

/* A mapped image's level; via_map gives level 0. On the CPU side, `pointer` is at the start of
 * `layer`. On CUDA the objects cover every layer, so a kernel passes `layer` on to them. The
 * one exception is a cube on the registered transport: each face is a mapping with the shape
 * VIA_SHAPE_2D, and via_map gives the first. A compressed image may have no surface, by its height
 * and levels, and a full chain never has one. The manual's page on images gives the rule.
 * Errors: VIA_ERROR_NOT_MAPPED, VIA_ERROR_OUT_OF_RANGE. */
VIA_EXPORT via_status via_image_get_level(via_bridge *bridge, via_resource image, uint32_t level,
                                          uint32_t layer, via_mapping *mapping);

/* Queue a copy of a mapped image's level, with all its layers or slices, from or to packed texels
 * in the `size` bytes of compute memory at `memory`. The stream is the one that maps or unmaps it.
 * Bytes move unchanged; <viaduct/array.h> has copies that convert. `size` may be more than the
 * level takes, but one that fits texels or blocks of another size exactly is logged as a warning.
 * Errors: VIA_ERROR_NOT_MAPPED, VIA_ERROR_OUT_OF_RANGE. */
VIA_EXPORT via_status via_image_copy_from(via_bridge *bridge, via_resource image, uint32_t level,
                                          const void *memory, size_t size, via_stream stream);
VIA_EXPORT via_status via_image_copy_to(via_bridge *bridge, via_resource image, uint32_t level,
                                        void *memory, size_t size, via_stream stream);

VIA_END_C

#endif
