/* The shapes and texel formats of resources, and the types of an array's elements. */
#ifndef VIADUCT_FORMAT_H
#define VIADUCT_FORMAT_H

#include <viaduct/base.h>

typedef enum via_shape {
    VIA_SHAPE_BUFFER = 0,
    VIA_SHAPE_2D = 1,
    VIA_SHAPE_3D = 2,
    VIA_SHAPE_ARRAY = 3, /* of 2D layers */
    VIA_SHAPE_CUBE = 4,  /* six layers: +x, -x, +y, -y, +z, -z */
} via_shape;

typedef enum via_scalar {
    VIA_SCALAR_NONE = 0,
    VIA_SCALAR_I32 = 1,
    VIA_SCALAR_U32 = 2,
    VIA_SCALAR_I64 = 3,
    VIA_SCALAR_U64 = 4,
    VIA_SCALAR_F32 = 5,
    VIA_SCALAR_F64 = 6,

    /* Only a via_array_desc can have these. */
    VIA_SCALAR_I8 = 7,
    VIA_SCALAR_U8 = 8,
    VIA_SCALAR_I16 = 9,
    VIA_SCALAR_U16 = 10,
    VIA_SCALAR_F16 = 11,
    VIA_SCALAR_BF16 = 12,
    VIA_SCALAR_BOOL = 13, /* one byte */
} via_scalar;

typedef enum via_format {
    VIA_FORMAT_NONE = 0,
    VIA_FORMAT_R8_UNORM = 1,
    VIA_FORMAT_RG8_UNORM = 2,
    VIA_FORMAT_RGBA8_UNORM = 3,
    VIA_FORMAT_R8_UINT = 4,
    VIA_FORMAT_RG8_UINT = 5,
    VIA_FORMAT_RGBA8_UINT = 6,
    VIA_FORMAT_R8_SINT = 7,
    VIA_FORMAT_RG8_SINT = 8,
    VIA_FORMAT_RGBA8_SINT = 9,
    VIA_FORMAT_R16_UNORM = 10,
    VIA_FORMAT_RG16_UNORM = 11,
    VIA_FORMAT_RGBA16_UNORM = 12,
    VIA_FORMAT_R16_UINT = 13,
    VIA_FORMAT_RG16_UINT = 14,
    VIA_FORMAT_RGBA16_UINT = 15,
    VIA_FORMAT_R16_SINT = 16,
    VIA_FORMAT_RG16_SINT = 17,
    VIA_FORMAT_RGBA16_SINT = 18,
    VIA_FORMAT_R16_FLOAT = 19,
    VIA_FORMAT_RG16_FLOAT = 20,
    VIA_FORMAT_RGBA16_FLOAT = 21,
    VIA_FORMAT_R32_UINT = 22,
    VIA_FORMAT_RG32_UINT = 23,
    VIA_FORMAT_RGBA32_UINT = 24,
    VIA_FORMAT_R32_SINT = 25,
    VIA_FORMAT_RG32_SINT = 26,
    VIA_FORMAT_RGBA32_SINT = 27,
    VIA_FORMAT_R32_FLOAT = 28,
    VIA_FORMAT_RG32_FLOAT = 29,
    VIA_FORMAT_RGBA32_FLOAT = 30,
    VIA_FORMAT_RGBA8_SRGB = 31,
    VIA_FORMAT_BGRA8_UNORM = 32,
    VIA_FORMAT_BGRA8_SRGB = 33,
    VIA_FORMAT_D32_FLOAT = 34,

    /* No bridge shares these. A refusal names the format to use instead. */
    VIA_FORMAT_RGB8_UNORM = 35,
    VIA_FORMAT_RGB8_SRGB = 36,
    VIA_FORMAT_RGB16_FLOAT = 37,
    VIA_FORMAT_RGB32_FLOAT = 38,
} via_format;

#endif
