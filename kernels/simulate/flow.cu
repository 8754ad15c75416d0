#include "kernels/simulate/flow.h"

namespace
{

constexpr unsigned block_size = VIA_FLOW_TILE;
constexpr unsigned resident_blocks = 3;

/* The particles use streaming loads and stores, which leave the cache to the picture. */
template <via_flow_action action>
__device__ __forceinline__ void run_patches(const via_flow_job &job)
{
    uint64_t index = uint64_t{blockIdx.x} * block_size + threadIdx.x;
    if (index >= via_flow_patches(job.count))
        return;

    auto *state = reinterpret_cast<float4 *>(job.state) + via_flow_vector_index(index, 0);
    float floats[3 * VIA_PATCH];
    if (action != VIA_FLOW_START) {
#pragma unroll
        for (size_t i = 0; i < VIA_FLOW_VECTORS; i++) {
            float4 four = __ldcs(state + i * VIA_FLOW_TILE);
            memcpy(floats + 4 * i, &four, sizeof four);
        }
    }

    via_patch patch = via_patch_of(&job, index);
    if (action == VIA_FLOW_START || (action == VIA_FLOW_STEP && patch.age == 0))
        via_flow_start_patch(&job, patch, floats);
    if (action == VIA_FLOW_START)
        via_flow_age_patch(patch, floats);
    else
        via_flow_draw_patch(&job, patch, floats);

    if (action != VIA_FLOW_DRAW) {
#pragma unroll
        for (size_t i = 0; i < VIA_FLOW_VECTORS; i++)
            __stcs(state + i * VIA_FLOW_TILE, make_float4(floats[4 * i], floats[4 * i + 1],
                                                          floats[4 * i + 2], floats[4 * i + 3]));
    }
}

} // namespace

extern "C" __global__ void via_flow_resolve_pixels(const __grid_constant__ via_flow_job job,
                                                   unsigned pixels)
{
    unsigned pixel = blockIdx.x * block_size + threadIdx.x;
    if (pixel < pixels)
        via_flow_resolve(&job, pixel);
}

extern "C" __global__ void __launch_bounds__(block_size, resident_blocks)
    via_flow_start(const __grid_constant__ via_flow_job job)
{
    run_patches<VIA_FLOW_START>(job);
}

extern "C" __global__ void __launch_bounds__(block_size, resident_blocks)
    via_flow_step(const __grid_constant__ via_flow_job job)
{
    run_patches<VIA_FLOW_STEP>(job);
}

extern "C" __global__ void __launch_bounds__(block_size, resident_blocks)
    via_flow_draw(const __grid_constant__ via_flow_job job)
{
    run_patches<VIA_FLOW_DRAW>(job);
}
