/* Converts between an image's texels and the elements of a strided array. */
#ifndef VIA_KERNELS_ARRAY_CONVERT_H
#define VIA_KERNELS_ARRAY_CONVERT_H

#include "kernels/common/grid.h"

#define VIA_CONVERT_THREADS 256
#define VIA_CONVERT_AXES 4 /* depth, height, width and channels */
#define VIA_HALF_FRACTION_BITS 10
#define VIA_BFLOAT_FRACTION_BITS 7

typedef struct via_convert_job {
    via_mapping image;
    char *array;
    int64_t strides[VIA_CONVERT_AXES]; /* bytes */
    via_scalar array_type;
    via_scalar image_type;
    uint32_t array_channels;
    uint32_t image_channels;
    uint32_t one; /* what a channel holds for 1: its greatest value for UNORM and sRGB, else 1 */
    bool to_array;
} via_convert_job;

/* A via_host_function whose arguments are a via_convert_job. */
void via_convert_cpu(const void *arguments);

VIA_ELEMENT uint64_t via_convert_count(const via_convert_job *job)
{
    return (uint64_t)job->image.width * job->image.height * job->image.depth;
}

/* The nearest 16-bit float with so many bits of fraction. Ties go to the even one. */
VIA_ELEMENT uint16_t via_narrow_float(double number, int fraction_bits)
{
    const int double_fraction_bits = 52;
    const int double_bias = 1023;
    int bias = (1 << (14 - fraction_bits)) - 1;
    uint32_t infinity = (uint32_t)(2 * bias + 1) << fraction_bits;

    via_value value;
    value.F64 = number;
    uint32_t sign = (uint32_t)(value.bits >> 48) & 0x8000U;
    int exponent = (int)(value.bits >> double_fraction_bits & 0x7ffU) - double_bias;
    if (exponent > bias)
        return (uint16_t)(sign | infinity | (isnan(number) ? 1U << (fraction_bits - 1) : 0U));
    if (exponent < 1 - bias)
        exponent = 1 - bias;

    /* Adding this power of two rounds the number, and leaves it in the sum's lowest bits. A
     * fraction that rounds up to 2 carries into the exponent, and from there into infinity. */
    value.bits = (uint64_t)(exponent + double_fraction_bits - fraction_bits + double_bias)
                 << double_fraction_bits;
    value.F64 += sign ? -number : number;
    return (uint16_t)(sign | (((uint32_t)(exponent + bias - 1) << fraction_bits) +
                              (uint32_t)(value.bits & 0xffffU)));
}

/* For an integer type, the number is whole and fits. */
VIA_ELEMENT void via_write_number(via_scalar type, void *element, double number)
{
    if (type == VIA_SCALAR_F64)
        *(double *)element = number;
    else if (type == VIA_SCALAR_F32)
        *(float *)element = (float)number;
    else if (type == VIA_SCALAR_F16)
        *(uint16_t *)element = via_narrow_float(number, VIA_HALF_FRACTION_BITS);
    else if (type == VIA_SCALAR_BF16)
        *(uint16_t *)element = via_narrow_float(number, VIA_BFLOAT_FRACTION_BITS);
    else if (via_scalar_size(type) == sizeof(uint8_t))
        *(uint8_t *)element = (uint8_t)(int64_t)number;
    else if (via_scalar_size(type) == sizeof(uint16_t))
        *(uint16_t *)element = (uint16_t)(int64_t)number;
    else if (via_scalar_size(type) == sizeof(uint32_t))
        *(uint32_t *)element = (uint32_t)(int64_t)number;
    else
        *(int64_t *)element = (int64_t)number;
}

/* The nearest of the steps from 0 to `one`. A NaN gives 0. */
VIA_ELEMENT uint32_t via_normalise(double number, uint32_t one)
{
    if (number >= 1)
        return one;
    double rounded_up = number * one + 0.5;
    return number > 0 ? (uint32_t)rounded_up : 0;
}

VIA_ELEMENT void via_convert_channel(const via_convert_job *job, char *channel, char *element)
{
    if (job->array_type == job->image_type) {
        memcpy(job->to_array ? element : channel, job->to_array ? channel : element,
               via_scalar_size(job->image_type));
    } else if (job->to_array) {
        via_write_number(job->array_type, element,
                         via_read_number(job->image_type, channel) / job->one);
    } else {
        double number = via_read_number(job->array_type, element);
        if (job->one != 1)
            number = via_normalise(number, job->one);
        via_write_number(job->image_type, channel, number);
    }
}

/* `texel` holds, or gets, the image's channels at that place. */
VIA_ELEMENT void via_convert_texel(const via_convert_job *job, uint32_t x, uint32_t y, uint32_t z,
                                   char *texel)
{
    char *elements = job->array + z * job->strides[0] + y * job->strides[1] + x * job->strides[2];
    for (uint32_t i = 0; i < job->image_channels; i++) {
        char *channel = texel + i * via_scalar_size(job->image_type);
        if (i < job->array_channels)
            via_convert_channel(job, channel, elements + i * job->strides[3]);
        else if (!job->to_array)
            via_write_number(job->image_type, channel, job->one);
    }
}

#endif
