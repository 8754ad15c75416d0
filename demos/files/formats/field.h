/* Numbers as binary files store them: of any type, alignment and byte order. */
#ifndef DEMOS_FILES_FORMATS_FIELD_H
#define DEMOS_FILES_FORMATS_FIELD_H

#include "kernels/common/half.h"

#include <stdbool.h>
#include <stdint.h>
#include <string.h>

/* The letters are NumPy's. */
typedef enum field_kind {
    FIELD_SIGNED = 'i',
    FIELD_UNSIGNED = 'u',
    FIELD_FLOAT = 'f',
} field_kind;

typedef struct field {
    field_kind kind;
    uint8_t size; /* 1, 2, 4 or 8 bytes */
    bool big_endian;
} field;

static inline uint64_t field_bits(const unsigned char *data, size_t size, bool big_endian)
{
    uint64_t bits = 0;
    if (size == sizeof(uint32_t)) {
        uint32_t word = 0;
        memcpy(&word, data, sizeof word);
        return big_endian ? __builtin_bswap32(word) : word;
    }
    if (size == sizeof bits) {
        memcpy(&bits, data, sizeof bits);
        return big_endian ? __builtin_bswap64(bits) : bits;
    }
    return size == 1 ? data[0] : (uint64_t)data[big_endian] | (uint64_t)data[!big_endian] << 8;
}

static inline int64_t field_signed(field field, const unsigned char *data)
{
    uint64_t sign = UINT64_C(1) << (8 * field.size - 1);
    return (int64_t)((field_bits(data, field.size, field.big_endian) ^ sign) - sign);
}

static inline double field_read(field field, const unsigned char *data)
{
    if (field.kind == FIELD_SIGNED)
        return (double)field_signed(field, data);

    union {
        uint64_t bits;
        float single;
        double wide;
    } stored = {field_bits(data, field.size, field.big_endian)};
    if (field.kind == FIELD_UNSIGNED)
        return (double)stored.bits;
    if (field.size == sizeof(float))
        return stored.single;
    return field.size == sizeof(double) ? stored.wide : via_float_of_half((uint32_t)stored.bits);
}

_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "the host must be little-endian");

#endif
