/* The numbers that `viaduct scan` works on, on the host. */
#ifndef DEMOS_SCAN_VALUES_H
#define DEMOS_SCAN_VALUES_H

#include "demos/files/text/numeral.h"
#include "kernels/common/scalar.h"

#include <cjson/cJSON.h>

#define VALUE_TEXT_SIZE 32

typedef struct values {
    via_scalar type;
    bool inferred; /* the type is i64 until a value needs u64 or f64 */
    bool has_negative;
    void *data;
    uint64_t count;
    uint64_t capacity;
} values;

/* VIA_SCALAR_NONE infers the type. */
values values_start(via_scalar type);
void values_destroy(values *values);

via_status values_reserve(values *values, uint64_t count);

/* VIA_ERROR_OUT_OF_RANGE if it does not fit the type. A long double holds each type exactly. */
via_status values_add(values *values, long double number, bool whole);
via_status values_add_numeral(values *values, const numeral *numeral);

/* The shortest text that reads back as the same value. */
void value_format(via_scalar type, via_value value, char text[VALUE_TEXT_SIZE]);

/* With every digit. JSON has no NaN or infinity, so those are strings. */
cJSON *values_json(via_scalar type, const void *data, uint64_t count);

const char *scalar_name(via_scalar type);
const char *op_name(via_scan_op op);

#endif
