#include "io/float_traits.h"

#include <float.h>
#include <string.h>

/* A test that vectorises. Only a NaN or an infinity has an exponent of all ones, and adding one to
 * that carries into the sign bit. */
#define DEFINE_TRAITS(name, word, digits)                                                          \
    static unsigned name(const unsigned char *values, size_t count)                                \
    {                                                                                              \
        const word magnitude = (word)-1 >> 1;                                                      \
        word carries = 0;                                                                          \
        word signs = 0;                                                                            \
        for (size_t i = 0; i < count; i++) {                                                       \
            word bits = 0;                                                                         \
            memcpy(&bits, values + i * sizeof bits, sizeof bits);                                  \
            carries |= (bits & magnitude) + ((word)1 << ((digits)-1));                             \
            signs |= bits;                                                                         \
        }                                                                                          \
        return (carries <= magnitude ? ALL_FINITE : 0U) |                                          \
               (signs <= magnitude ? NONE_NEGATIVE : 0U);                                          \
    }

DEFINE_TRAITS(traits_of_floats, uint32_t, FLT_MANT_DIG)
DEFINE_TRAITS(traits_of_doubles, uint64_t, DBL_MANT_DIG)

unsigned io_float_traits(via_scalar type, const void *values, size_t count)
{
    if (type == VIA_SCALAR_F32)
        return traits_of_floats(values, count);
    return type == VIA_SCALAR_F64 ? traits_of_doubles(values, count) : 0;
}
