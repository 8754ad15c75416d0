#include "kernels/array/measure.h"

void via_measure_cpu(const void *arguments)
{
    const via_measure_job job = *(const via_measure_job *)arguments;
    uint64_t count = via_grid_count(&job.values);
#pragma omp parallel for
    for (uint64_t share = 0; share < VIA_MEASURE_SHARES; share++) {
        via_span span = via_span_empty();
        uint64_t end = count * (share + 1) / VIA_MEASURE_SHARES;
        for (uint64_t i = count * share / VIA_MEASURE_SHARES; i < end; i++)
            span = via_measure_element(&job.values, i, span);
        job.shares[share] = span;
    }
}
