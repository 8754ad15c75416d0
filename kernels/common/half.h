/* Sixteen-bit floats, which C has no type for. */
#ifndef VIA_KERNELS_COMMON_HALF_H
#define VIA_KERNELS_COMMON_HALF_H

#include "kernels/common/portable.h"

#include <string.h>

VIA_ELEMENT float via_float_of_bits(uint32_t bits)
{
    float value;
    memcpy(&value, &bits, sizeof value);
    return value;
}

/* A half's exponent and fraction, moved into a float's places, lack only the difference of the two
 * biases. That holds for subnormals too. */
VIA_ELEMENT float via_float_of_half(uint32_t half)
{
    uint32_t moved = (half & 0x8000U) << 16 | (half & 0x7fffU) << 13;
    bool finite = (half & 0x7c00U) != 0x7c00U;
    return finite ? via_float_of_bits(moved) * 0x1p112F : via_float_of_bits(moved | 0x7f800000U);
}

VIA_ELEMENT float via_float_of_bfloat(uint32_t bfloat)
{
    return via_float_of_bits(bfloat << 16);
}

#endif
