/* Converts between an image's texels and the elements of a strided array. */
#ifndef VIA_KERNELS_ARRAY_CONVERT_H
#define VIA_KERNELS_ARRAY_CONVERT_H

#include "kernels/common/grid.h"

#define VIA_CONVERT_THREADS 256
#define VIA_CONVERT_AXES 4 /* depth, height, width and channels */
#define VIA_HALF_FRACTION_BITS 10
#define VIA_BFLOAT_FRACTION_BITS 7
#define VIA_SMALL_FLOAT_EXPONENT_BITS 5

/* The channels of a packed word, from its lowest bit. */
typedef struct via_convert_fields {
    uint8_t count; /* 0 if the texel is not unpacked */
    uint8_t bits[4];
    bool floats; /* with no sign, rather than UNORM */
} via_convert_fields;

typedef struct via_convert_job {
    via_mapping image;
    char *array;
    int64_t strides[VIA_CONVERT_AXES]; /* bytes */
    via_scalar array_type;
    via_scalar image_type;
    uint32_t array_channels;
    uint32_t image_channels;
    uint32_t one; /* what a channel holds for 1: its greatest value if normalised, else 1 */
    via_convert_fields fields;
    bool to_array;
} via_convert_job;

/* A via_host_function whose arguments are a via_convert_job. */
void via_convert_cpu(const void *arguments);

VIA_ELEMENT uint64_t via_convert_count(const via_convert_job *job)
{
    return (uint64_t)job->image.width * job->image.height * job->image.depth;
}

/* The nearest float of at most 16 bits, with its sign in the highest. Ties go to the even one. */
VIA_ELEMENT uint16_t via_round_float(double number, int exponent_bits, int fraction_bits)
{
    const int double_fraction_bits = 52;
    const int double_bias = 1023;
    int bias = (1 << (exponent_bits - 1)) - 1;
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

VIA_ELEMENT uint16_t via_narrow_float(double number, int fraction_bits)
{
    return via_round_float(number, 15 - fraction_bits, fraction_bits);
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
        double number = via_read_number(job->image_type, channel) / job->one;
        via_write_number(job->array_type, element, job->one != 1 && number < -1 ? -1 : number);
    } else {
        double number = via_read_number(job->array_type, element);
        bool is_signed = job->image_type == VIA_SCALAR_I8 || job->image_type == VIA_SCALAR_I16;
        if (job->one != 1 && is_signed && number < 0)
            number = -(double)via_normalise(-number, job->one);
        else if (job->one != 1)
            number = via_normalise(number, job->one);
        via_write_number(job->image_type, channel, number);
    }
}

/* A float that has no sign is clamped to its finite range, as OpenGL does. */
VIA_ELEMENT uint32_t via_encode_field(double number, uint32_t bits, bool is_float)
{
    uint32_t mask = (1U << bits) - 1;
    if (!is_float)
        return via_normalise(number, mask);
    if (number <= 0)
        return 0;

    int fraction_bits = (int)bits - VIA_SMALL_FLOAT_EXPONENT_BITS;
    uint32_t infinity = mask >> fraction_bits << fraction_bits;
    uint32_t field = via_round_float(number, VIA_SMALL_FLOAT_EXPONENT_BITS, fraction_bits) & mask;
    return field == infinity && !isinf(number) ? infinity - 1 : field;
}

VIA_ELEMENT double via_decode_field(uint32_t field, uint32_t bits, bool is_float)
{
    if (!is_float)
        return (double)field / ((1U << bits) - 1);
    uint16_t half =
        (uint16_t)(field << (VIA_SMALL_FLOAT_EXPONENT_BITS + VIA_HALF_FRACTION_BITS - bits));
    return via_read_number(VIA_SCALAR_F16, (const char *)&half);
}

VIA_ELEMENT void via_convert_word(const via_convert_job *job, char *elements, char *texel)
{
    uint32_t word = 0;
    if (job->to_array)
        memcpy(&word, texel, sizeof word);

    for (uint32_t i = 0, shift = 0; i < job->fields.count; shift += job->fields.bits[i++]) {
        char *element = elements + i * job->strides[3];
        uint32_t bits = job->fields.bits[i];
        bool present = i < job->array_channels;
        if (!job->to_array) {
            double number = present ? via_read_number(job->array_type, element) : 1;
            word |= via_encode_field(number, bits, job->fields.floats) << shift;
        } else if (present) {
            uint32_t field = word >> shift & ((1U << bits) - 1);
            via_write_number(job->array_type, element,
                             via_decode_field(field, bits, job->fields.floats));
        }
    }
    if (!job->to_array)
        memcpy(texel, &word, sizeof word);
}

/* `texel` holds, or gets, the image's channels at that place. */
VIA_ELEMENT void via_convert_texel(const via_convert_job *job, uint32_t x, uint32_t y, uint32_t z,
                                   char *texel)
{
    char *elements = job->array + z * job->strides[0] + y * job->strides[1] + x * job->strides[2];
    if (job->fields.count != 0) {
        via_convert_word(job, elements, texel);
        return;
    }

    for (uint32_t i = 0; i < job->image_channels; i++) {
        char *channel = texel + i * via_scalar_size(job->image_type);
        if (i < job->array_channels)
            via_convert_channel(job, channel, elements + i * job->strides[3]);
        else if (!job->to_array)
            via_write_number(job->image_type, channel, job->one);
    }
}

#endif
