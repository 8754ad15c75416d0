#include "io/numbers/number_list.h"

#include "base/common.h"
#include "kernels/common/scalar.h"
#include "os/system.h"

#include <errno.h>
#include <float.h>

#define FIRST_CAPACITY 1024

_Static_assert(LDBL_MANT_DIG >= 64, "a long double must hold every 64-bit integer");

static via_status grow(number_list *list)
{
    uint64_t capacity = VIA_MAX(2 * list->capacity, FIRST_CAPACITY);
    void *values =
        via_reallocate_array(list->numbers.values, capacity, via_scalar_size(list->numbers.type));
    if (!values)
        return VIA_NO_MEMORY("the values");
    list->numbers.values = values;
    list->capacity = capacity;
    return VIA_OK;
}

static bool is_float(via_scalar type)
{
    return type == VIA_SCALAR_F32 || type == VIA_SCALAR_F64;
}

static bool convert(via_scalar scalar, long double number, via_value *value)
{
    *value = (via_value){0};
    if (is_float(scalar)) {
        if (scalar == VIA_SCALAR_F32)
            value->F32 = (float)number;
        else
            value->F64 = (double)number;
        return !isfinite(number) || isfinite(via_to_double(scalar, *value));
    }

#define VIA_CASE(name, type, wrapping, lowest, highest)                                            \
    case VIA_SCALAR_##name:                                                                        \
        if (!(number >= (lowest) && number <= (highest)) || number != truncl(number))              \
            return false;                                                                          \
        value->name = (type)number;                                                                \
        break;
    VIA_SWITCH(scalar, VIA_CASE)
#undef VIA_CASE
    return true;
}

static void widen(number_list *list, long double number, bool whole)
{
    via_numbers *numbers = &list->numbers;
    if (!whole && numbers->type != VIA_SCALAR_F64) {
        for (uint64_t i = 0; i < numbers->count; i++) {
            double same = via_to_double(numbers->type, via_load(numbers->type, numbers->values, i));
            via_store(VIA_SCALAR_F64, numbers->values, i, (via_value){.F64 = same});
        }
        numbers->type = VIA_SCALAR_F64;
    } else if (numbers->type == VIA_SCALAR_I64 && number > INT64_MAX && !list->has_negative) {
        numbers->type = VIA_SCALAR_U64;
    }
    list->has_negative |= number < 0;
}

via_status io_numbers_add(number_list *list, long double number, bool whole)
{
    via_numbers *numbers = &list->numbers;
    if (list->inferred)
        widen(list, number, whole);

    static const char *const names[] = {"", "i32", "u32", "i64", "u64", "f32", "f64"};
    via_value value;
    if (!convert(numbers->type, number, &value))
        return VIA_FAIL(VIA_ERROR_OUT_OF_RANGE, "does not fit %s%s", names[numbers->type],
                        list->inferred && !is_float(numbers->type) ? "; try --type f64" : "");
    if (numbers->count == list->capacity)
        VIA_TRY(grow(list));
    via_store(numbers->type, numbers->values, numbers->count++, value);
    return VIA_OK;
}

/* Rounding to a long double first could move a float by its last bit. */
via_status io_numbers_add_numeral(number_list *list, const numeral *numeral)
{
    errno = 0;
    long double number = io_numeral_value_as(
        numeral, list->inferred && !numeral->whole ? VIA_SCALAR_F64 : list->numbers.type);
    return io_numbers_add(list, errno == ERANGE && isinf(number) ? LDBL_MAX : number,
                          numeral->whole);
}
