/* Finds the range of an array's finite values, as partial ranges that the host joins. */
#ifndef VIA_KERNELS_ARRAY_MEASURE_H
#define VIA_KERNELS_ARRAY_MEASURE_H

#include "kernels/common/grid.h"
#include "kernels/common/kernel.h"
#include "kernels/common/span.h"

#define VIA_MEASURE_SHARES 1024

typedef struct via_measure_job {
    via_grid values; /* from via_grid_merged */
    via_span *shares;
} via_measure_job;

extern const via_kernel via_measure_kernel;

VIA_ELEMENT via_span via_measure_element(const via_grid *values, uint64_t index, via_span span)
{
    double value = via_read_number(values->type, via_grid_at(values, index));
    return isinf(value) ? span : via_span_add(span, value);
}

#endif
