#include "demos/scan/values.h"

#include "base/common.h"
#include "base/text.h"
#include "os/system.h"

#include <errno.h>
#include <float.h>
#include <inttypes.h>
#include <stdlib.h>

#define FIRST_CAPACITY 1024

_Static_assert(LDBL_MANT_DIG >= 64, "a long double must hold every 64-bit integer");

const char *scalar_name(via_scalar type)
{
    static const char *const names[] = {"", "i32", "u32", "i64", "u64", "f32", "f64"};
    return names[type];
}

const char *op_name(via_scan_op op)
{
    static const char *const names[] = {"sum", "min", "max"};
    return names[op];
}

values values_start(via_scalar type)
{
    return (values){.type = type ? type : VIA_SCALAR_I64, .inferred = !type};
}

void values_destroy(values *values)
{
    free(values->data);
    values->data = NULL;
}

via_status values_reserve(values *values, uint64_t count)
{
    void *data =
        via_reallocate_array(values->data, VIA_MAX(count, 1), via_scalar_size(values->type));
    if (!data)
        return VIA_NO_MEMORY("the values");
    values->data = data;
    values->capacity = count;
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

static void widen(values *values, long double number, bool whole)
{
    if (!whole && values->type != VIA_SCALAR_F64) {
        for (uint64_t i = 0; i < values->count; i++) {
            double same = via_to_double(values->type, via_load(values->type, values->data, i));
            via_store(VIA_SCALAR_F64, values->data, i, (via_value){.F64 = same});
        }
        values->type = VIA_SCALAR_F64;
    } else if (values->type == VIA_SCALAR_I64 && number > INT64_MAX && !values->has_negative) {
        values->type = VIA_SCALAR_U64;
    }
    values->has_negative |= number < 0;
}

via_status values_add(values *values, long double number, bool whole)
{
    if (values->inferred)
        widen(values, number, whole);

    via_value value;
    if (!convert(values->type, number, &value))
        return VIA_FAIL(VIA_ERROR_OUT_OF_RANGE, "does not fit %s%s", scalar_name(values->type),
                        values->inferred && !is_float(values->type) ? "; try --type f64" : "");
    if (values->count == values->capacity)
        VIA_TRY(values_reserve(values, VIA_MAX(2 * values->capacity, FIRST_CAPACITY)));
    via_store(values->type, values->data, values->count++, value);
    return VIA_OK;
}

/* Rounding to a long double first could move a float by its last bit. */
via_status values_add_numeral(values *values, const numeral *numeral)
{
    errno = 0;
    long double number = 0;
    if (values->type == VIA_SCALAR_F32)
        number = strtof(numeral->text, NULL);
    else if (values->type == VIA_SCALAR_F64 || (values->inferred && !numeral->whole))
        number = strtod(numeral->text, NULL);
    else
        number = strtold(numeral->text, NULL);
    return values_add(values, errno == ERANGE && isinf(number) ? LDBL_MAX : number, numeral->whole);
}

static void format_float(double number, bool single, char text[VALUE_TEXT_SIZE])
{
    for (int digits = single ? FLT_DIG : DBL_DIG; digits <= DBL_DECIMAL_DIG; digits++) {
        via_text_format(text, VALUE_TEXT_SIZE, "%.*g", digits,
                        isnan(number) ? fabs(number) : number);
        if ((single ? strtof(text, NULL) : strtod(text, NULL)) == number)
            return;
    }
}

void value_format(via_scalar type, via_value value, char text[VALUE_TEXT_SIZE])
{
    if (is_float(type))
        format_float(via_to_double(type, value), type == VIA_SCALAR_F32, text);
    else if (type == VIA_SCALAR_I32 || type == VIA_SCALAR_I64)
        via_text_format(text, VALUE_TEXT_SIZE, "%" PRId64,
                        type == VIA_SCALAR_I32 ? value.I32 : value.I64);
    else
        via_text_format(text, VALUE_TEXT_SIZE, "%" PRIu64,
                        type == VIA_SCALAR_U32 ? value.U32 : value.U64);
}

cJSON *values_json(via_scalar type, const void *data, uint64_t count)
{
    cJSON *array = cJSON_CreateArray();
    for (uint64_t i = 0; i < count && array; i++) {
        char text[VALUE_TEXT_SIZE];
        via_value value = via_load(type, data, i);
        value_format(type, value, text);
        cJSON_AddItemToArray(array, isfinite(via_to_double(type, value))
                                        ? cJSON_CreateRaw(text)
                                        : cJSON_CreateString(text));
    }
    return array;
}
