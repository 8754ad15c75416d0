#include "plot.h"

#include "launch.cuh"

#include <type_traits>

namespace
{

constexpr unsigned block_size = 256;
constexpr unsigned loads_in_flight = 8;
constexpr unsigned tile_width = 32;
constexpr unsigned tile_height = 8;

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
        bool counts = !job.measures || std::is_integral_v<T> || (value > lowest && value < highest);
        if constexpr (!std::is_integral_v<T>)
            has_nan |= isnan(value);
        low = counts && value < low ? value : low;
        high = counts && value > high ? value : high;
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

__global__ void find_spans(const __grid_constant__ via_plot_job job)
{
    __shared__ via_span shares[block_size];
    via_column column = via_plot_column(&job, blockIdx.x);
    shares[threadIdx.x] = span_of_share(job, column);

    for (unsigned half = block_size / 2; half != 0; half /= 2) {
        __syncthreads();
        if (threadIdx.x < half)
            shares[threadIdx.x] = via_span_join(shares[threadIdx.x], shares[threadIdx.x + half]);
    }
    if (threadIdx.x == 0)
        job.spans[blockIdx.x] = via_span_join(column.span, shares[0]);
}

__global__ void paint_spans(const __grid_constant__ via_plot_job job, via_bounds bounds)
{
    int32_t x = bounds.left + static_cast<int32_t>(blockIdx.x * tile_width + threadIdx.x);
    int32_t y = bounds.top + static_cast<int32_t>(blockIdx.y * tile_height + threadIdx.y);
    if (x < bounds.right && y < bounds.bottom)
        via_plot_paint(&job, x, y);
}

} // namespace

via_status via_plot_cuda(const via_plot_job *job, via_stream handle)
{
    auto *stream = static_cast<cudaStream_t>(handle);
    find_spans<<<job->columns, block_size, 0, stream>>>(*job);

    via_bounds bounds = via_plot_bounds(job);
    dim3 tiles(via_blocks_for(static_cast<uint64_t>(bounds.right - bounds.left), tile_width),
               via_blocks_for(static_cast<uint64_t>(bounds.bottom - bounds.top), tile_height));
    if (!job->measures && tiles.x != 0 && tiles.y != 0)
        paint_spans<<<tiles, dim3(tile_width, tile_height), 0, stream>>>(*job, bounds);
    return via_check_launches("the viewer's plot");
}
