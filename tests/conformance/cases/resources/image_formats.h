/* The cases of the formats that a driver may refuse. images.c lists them. */
#ifndef CONFORMANCE_CASES_RESOURCES_IMAGE_FORMATS_H
#define CONFORMANCE_CASES_RESOURCES_IMAGE_FORMATS_H

#include "tests/conformance/fixture/fixture.h"

/* A case's name, and the first and last of its formats. */
#define FORMAT_GROUPS(X)                                                                           \
    X(snorm8, R8_SNORM, RGBA8_SNORM)                                                               \
    X(snorm16, R16_SNORM, RGBA16_SNORM)                                                            \
    X(rgb10a2, RGB10A2_UNORM, RGB10A2_UINT)                                                        \
    X(r11g11b10, R11G11B10_FLOAT, R11G11B10_FLOAT)                                                 \
    X(d16, D16_UNORM, D16_UNORM)                                                                   \
    X(d24s8, D24_UNORM_S8_UINT, D24_UNORM_S8_UINT)                                                 \
    X(d32s8, D32_FLOAT_S8_UINT, D32_FLOAT_S8_UINT)                                                 \
    X(nv12, NV12, NV12)                                                                            \
    X(bc1_to_bc3, BC1_UNORM, BC3_SRGB)                                                             \
    X(bc4_and_bc5, BC4_UNORM, BC5_SNORM)                                                           \
    X(bc6h_and_bc7, BC6H_UFLOAT, BC7_SRGB)

#define DECODED_GROUPS(X)                                                                          \
    X(snorm, R8_SNORM, RGBA16_SNORM) X(d16, D16_UNORM, D16_UNORM) X(compressed, BC1_UNORM, BC7_SRGB)

/* Each moves random elements both ways, in every shape. */
via_status formats_round_trip(fixture *fixture, via_format first, via_format last);

/* Each has a kernel store known texels, and graphics or CUDA's texture decode them. */
via_status formats_decode_in_graphics(fixture *fixture, via_format first, via_format last);
via_status formats_decode_in_cuda(fixture *fixture, via_format first, via_format last);

via_status formats_compressed_heights(fixture *fixture);
via_status formats_mutable_srgb(fixture *fixture);
via_status formats_refusals(fixture *fixture);
via_status texture_objects_in_every_shape(fixture *fixture);

#endif
