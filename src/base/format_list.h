/* Every image format: its name, channel type, channels and bits in each, then its VkFormat and its
 * OpenGL internal format. An includer pastes the columns whose headers it has. */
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

#define VIA_FORMATS(X)                                                                             \
    VIA_FORMAT_FAMILY(X, 8, UNORM, )                                                               \
    VIA_FORMAT_FAMILY(X, 8, UINT, UI)                                                              \
    VIA_FORMAT_FAMILY(X, 8, SINT, I)                                                               \
    VIA_FORMAT_FAMILY(X, 16, UNORM, )                                                              \
    VIA_FORMAT_FAMILY(X, 16, UINT, UI)                                                             \
    VIA_FORMAT_FAMILY(X, 16, SINT, I)                                                              \
    VIA_FLOAT_FAMILY(X, 16)                                                                        \
    VIA_FORMAT_FAMILY(X, 32, UINT, UI)                                                             \
    VIA_FORMAT_FAMILY(X, 32, SINT, I)                                                              \
    VIA_FLOAT_FAMILY(X, 32)                                                                        \
    X(RGBA8_SRGB, SRGB, 4, 8, R8G8B8A8_SRGB, SRGB8_ALPHA8)                                         \
    X(BGRA8_UNORM, UNORM, 4, 8, B8G8R8A8_UNORM, RGBA8)                                             \
    X(BGRA8_SRGB, SRGB, 4, 8, B8G8R8A8_SRGB, SRGB8_ALPHA8)                                         \
    X(D32_FLOAT, DEPTH, 1, 32, D32_SFLOAT, DEPTH_COMPONENT32F)                                     \
    X(RGB8_UNORM, UNORM, 3, 8, R8G8B8_UNORM, RGB8)                                                 \
    X(RGB8_SRGB, SRGB, 3, 8, R8G8B8_SRGB, SRGB8)                                                   \
    X(RGB16_FLOAT, FLOAT, 3, 16, R16G16B16_SFLOAT, RGB16F)                                         \
    X(RGB32_FLOAT, FLOAT, 3, 32, R32G32B32_SFLOAT, RGB32F)

#endif
