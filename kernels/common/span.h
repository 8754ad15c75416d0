/* The range of some values. */
#ifndef VIA_KERNELS_COMMON_SPAN_H
#define VIA_KERNELS_COMMON_SPAN_H

#include "kernels/common/portable.h"

/* Empty while `low` is above `high`. */
typedef struct via_span {
    double low;
    double high;
    bool has_nan;
} via_span;

VIA_ELEMENT via_span via_span_empty(void)
{
    via_span span = {(double)INFINITY, -(double)INFINITY, false};
    return span;
}

VIA_ELEMENT via_span via_span_join(via_span a, via_span b)
{
    via_span span = {b.low < a.low ? b.low : a.low, b.high > a.high ? b.high : a.high,
                     a.has_nan || b.has_nan};
    return span;
}

VIA_ELEMENT via_span via_span_add(via_span span, double value)
{
    via_span one = {value, value, isnan(value) != 0};
    return via_span_join(span, one);
}

#ifdef __CUDACC__
/* Every thread of a block of `size` calls it, and the first gets the result. */
template <unsigned size> __device__ via_span via_span_of_block(via_span share)
{
    __shared__ via_span shares[size];
    shares[threadIdx.x] = share;
    for (unsigned half = size / 2; half != 0; half /= 2) {
        __syncthreads();
        if (threadIdx.x < half)
            shares[threadIdx.x] = via_span_join(shares[threadIdx.x], shares[threadIdx.x + half]);
    }
    return shares[threadIdx.x];
}
#endif

#endif
