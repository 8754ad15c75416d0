#include "kernels/overlay/plot.h"

#include "kernels/overlay/tiles.cuh"

#include <type_traits>

namespace
{

constexpr unsigned block_size = VIA_BLOCK_SIZE;
constexpr unsigned loads_in_flight = 8;

/* Compares in the values' own type, since most GPUs are slow at doubles. */
template <class T>
__device__ via_span span_of_share(const via_plot_job &job, via_column column, T lowest, T highest)
{
    T low = highest;
    T high = lowest;
    bool has_nan = false;
#pragma unroll loads_in_flight
    for (uint64_t i = column.begin + threadIdx.x; i < column.end; i += block_size) {
        T value = static_cast<const T *>(job.values)[i];
        if constexpr (!std::is_integral_v<T>)
            has_nan |= isnan(value);
        low = value < low ? value : low;
        high = value > high ? value : high;
    }

    via_span span = low <= high
                        ? via_span{static_cast<double>(low), static_cast<double>(high), false}
                        : via_span_empty();
    span.has_nan = has_nan;
    return span;
}

__device__ via_span span_of_share(const via_plot_job &job, via_column column)
{
#define VIA_CASE(name, type, wrapping, lowest, highest)                                            \
    case VIA_SCALAR_##name:                                                                        \
        return span_of_share<type>(job, column, lowest, highest);
    VIA_SWITCH(job.type, VIA_CASE)
#undef VIA_CASE
    return via_span_empty();
}

} // namespace

extern "C" __global__ void via_plot_spans(const __grid_constant__ via_plot_job job)
{
    via_column column = via_plot_column(&job, blockIdx.x);
    via_span span = via_span_of_block<block_size>(span_of_share(job, column));
    if (threadIdx.x == 0)
        job.spans[blockIdx.x] = via_span_join(column.span, span);
}

extern "C" __global__ void via_plot_tiles(const __grid_constant__ via_plot_job job,
                                          via_bounds bounds)
{
    via_paint_tile<via_plot_paint>(job, bounds);
}
