/* Every image format: its name, channel type, channels and the bits of the widest, then its
 * VkFormat and its OpenGL internal format. An includer pastes the columns whose headers it has. */
#ifndef VIA_BASE_FORMAT_LIST_H
#define VIA_BASE_FORMAT_LIST_H

#define VIA_FORMAT_FAMILY(X, bits, type, gl)                                                       \
    X(R##bits##_##type, type, 1, bits, R##bits##_##type, R##bits##gl)                              \
    X(RG##bits##_##type, type, 2, bits, R##bits##G##bits##_##type, RG##bits##gl)                   \
    X(RGBA##bits##_##type, type, 4, bits, R##bits##G##bits##B##bits##A##bits##_##type,             \
      RGBA##bits##gl)

#define VIA_FLOAT_FAMILY(X, bits)                                                                  \
    X(R##bits##_FLOAT, FLOAT, 1, bits, R##bits##_SFLOAT, R##bits##F)                               \
    X(RG##bits##_FLOAT, FLOAT, 2, bits, R##bits##G##bits##_SFLOAT, RG##bits##F)                    \
    X(RGBA##bits##_FLOAT, FLOAT, 4, bits, R##bits##G##bits##B##bits##A##bits##_SFLOAT,             \
      RGBA##bits##F)

#define VIA_PLAIN_FORMATS(X)                                                                       \
    VIA_FORMAT_FAMILY(X, 8, UNORM, )                                                               \
    VIA_FORMAT_FAMILY(X, 8, SNORM, _SNORM)                                                         \
    VIA_FORMAT_FAMILY(X, 8, UINT, UI)                                                              \
    VIA_FORMAT_FAMILY(X, 8, SINT, I)                                                               \
    VIA_FORMAT_FAMILY(X, 16, UNORM, )                                                              \
    VIA_FORMAT_FAMILY(X, 16, SNORM, _SNORM)                                                        \
    VIA_FORMAT_FAMILY(X, 16, UINT, UI)                                                             \
    VIA_FORMAT_FAMILY(X, 16, SINT, I)                                                              \
    VIA_FLOAT_FAMILY(X, 16)                                                                        \
    VIA_FORMAT_FAMILY(X, 32, UINT, UI)                                                             \
    VIA_FORMAT_FAMILY(X, 32, SINT, I)                                                              \
    VIA_FLOAT_FAMILY(X, 32)                                                                        \
    X(RGBA8_SRGB, SRGB, 4, 8, R8G8B8A8_SRGB, SRGB8_ALPHA8)                                         \
    X(BGRA8_UNORM, UNORM, 4, 8, B8G8R8A8_UNORM, RGBA8)                                             \
    X(BGRA8_SRGB, SRGB, 4, 8, B8G8R8A8_SRGB, SRGB8_ALPHA8)                                         \
    X(D16_UNORM, DEPTH_UNORM, 1, 16, D16_UNORM, DEPTH_COMPONENT16)                                 \
    X(D32_FLOAT, DEPTH, 1, 32, D32_SFLOAT, DEPTH_COMPONENT32F)                                     \
    X(RGB8_UNORM, UNORM, 3, 8, R8G8B8_UNORM, RGB8)                                                 \
    X(RGB8_SRGB, SRGB, 3, 8, R8G8B8_SRGB, SRGB8)                                                   \
    X(RGB16_FLOAT, FLOAT, 3, 16, R16G16B16_SFLOAT, RGB16F)                                         \
    X(RGB32_FLOAT, FLOAT, 3, 32, R32G32B32_SFLOAT, RGB32F)

#define VIA_PACKED_FORMATS(X)                                                                      \
    X(RGB10A2_UNORM, UNORM, 4, 10, A2B10G10R10_UNORM_PACK32, RGB10_A2)                             \
    X(RGB10A2_UINT, UINT, 4, 10, A2B10G10R10_UINT_PACK32, RGB10_A2UI)                              \
    X(R11G11B10_FLOAT, FLOAT, 3, 11, B10G11R11_UFLOAT_PACK32, R11F_G11F_B10F)

#define VIA_8_BYTE_BLOCK_FORMATS(X)                                                                \
    X(BC1_UNORM, UNORM, 4, 8, BC1_RGBA_UNORM_BLOCK, COMPRESSED_RGBA_S3TC_DXT1_EXT)                 \
    X(BC1_SRGB, SRGB, 4, 8, BC1_RGBA_SRGB_BLOCK, COMPRESSED_SRGB_ALPHA_S3TC_DXT1_EXT)              \
    X(BC4_UNORM, UNORM, 1, 8, BC4_UNORM_BLOCK, COMPRESSED_RED_RGTC1)                               \
    X(BC4_SNORM, SNORM, 1, 8, BC4_SNORM_BLOCK, COMPRESSED_SIGNED_RED_RGTC1)

#define VIA_16_BYTE_BLOCK_FORMATS(X)                                                               \
    X(BC2_UNORM, UNORM, 4, 8, BC2_UNORM_BLOCK, COMPRESSED_RGBA_S3TC_DXT3_EXT)                      \
    X(BC2_SRGB, SRGB, 4, 8, BC2_SRGB_BLOCK, COMPRESSED_SRGB_ALPHA_S3TC_DXT3_EXT)                   \
    X(BC3_UNORM, UNORM, 4, 8, BC3_UNORM_BLOCK, COMPRESSED_RGBA_S3TC_DXT5_EXT)                      \
    X(BC3_SRGB, SRGB, 4, 8, BC3_SRGB_BLOCK, COMPRESSED_SRGB_ALPHA_S3TC_DXT5_EXT)                   \
    X(BC5_UNORM, UNORM, 2, 8, BC5_UNORM_BLOCK, COMPRESSED_RG_RGTC2)                                \
    X(BC5_SNORM, SNORM, 2, 8, BC5_SNORM_BLOCK, COMPRESSED_SIGNED_RG_RGTC2)                         \
    X(BC6H_UFLOAT, FLOAT, 3, 16, BC6H_UFLOAT_BLOCK, COMPRESSED_RGB_BPTC_UNSIGNED_FLOAT)            \
    X(BC6H_FLOAT, FLOAT, 3, 16, BC6H_SFLOAT_BLOCK, COMPRESSED_RGB_BPTC_SIGNED_FLOAT)               \
    X(BC7_UNORM, UNORM, 4, 8, BC7_UNORM_BLOCK, COMPRESSED_RGBA_BPTC_UNORM)                         \
    X(BC7_SRGB, SRGB, 4, 8, BC7_SRGB_BLOCK, COMPRESSED_SRGB_ALPHA_BPTC_UNORM)

/* The channels and bits are the first plane's. */
#define VIA_PLANAR_FORMATS(X)                                                                      \
    X(D24_UNORM_S8_UINT, DEPTH_UNORM, 1, 24, D24_UNORM_S8_UINT, DEPTH24_STENCIL8)                  \
    X(D32_FLOAT_S8_UINT, DEPTH, 1, 32, D32_SFLOAT_S8_UINT, DEPTH32F_STENCIL8)                      \
    X(NV12, UNORM, 1, 8, G8_B8R8_2PLANE_420_UNORM, NONE)

#define VIA_FORMATS(X)                                                                             \
    VIA_PLAIN_FORMATS(X)                                                                           \
    VIA_PACKED_FORMATS(X)                                                                          \
    VIA_8_BYTE_BLOCK_FORMATS(X)                                                                    \
    VIA_16_BYTE_BLOCK_FORMATS(X)                                                                   \
    VIA_PLANAR_FORMATS(X)

#endif
