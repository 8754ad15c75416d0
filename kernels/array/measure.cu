#include "kernels/array/measure.h"

namespace
{

constexpr unsigned block_size = VIA_BLOCK_SIZE;
constexpr unsigned loads_in_flight = 8;
constexpr uint64_t step = uint64_t{VIA_MEASURE_SHARES} * block_size;

/* The usual case. It compares in single precision, since most GPUs are slow at doubles. */
__device__ via_span span_of_floats(const via_grid &values, uint64_t first)
{
    float low = INFINITY;
    float high = -INFINITY;
    bool has_nan = false;
#pragma unroll loads_in_flight
    for (uint64_t i = first; i < values.shape[0]; i += step) {
        float value = *reinterpret_cast<const float *>(values.memory +
                                                       static_cast<int64_t>(i) * values.strides[0]);
        has_nan |= isnan(value);
        low = isinf(value) ? low : fminf(low, value);
        high = isinf(value) ? high : fmaxf(high, value);
    }
    return {low, high, has_nan};
}

} // namespace

extern "C" __global__ void via_measure_shares(const __grid_constant__ via_measure_job job,
                                              uint64_t count)
{
    uint64_t first = blockIdx.x * block_size + threadIdx.x;
    via_span span = via_span_empty();
    if (job.values.type == VIA_SCALAR_F32 && job.values.dimensions == 1) {
        span = span_of_floats(job.values, first);
    } else {
        for (uint64_t i = first; i < count; i += step)
            span = via_measure_element(&job.values, i, span);
    }

    span = via_span_of_block<block_size>(span);
    if (threadIdx.x == 0)
        job.shares[blockIdx.x] = span;
}
