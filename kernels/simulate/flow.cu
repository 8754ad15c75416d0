#include "kernels/simulate/flow.h"

#include "kernels/common/launch.cuh"

namespace
{

constexpr unsigned block_size = VIA_FLOW_TILE;
constexpr unsigned resident_blocks = 3;

/* The state streams past the cache, and leaves it to the picture. */
template <via_flow_action action>
__global__ void __launch_bounds__(block_size, resident_blocks)
    run_patches(const __grid_constant__ via_flow_job job)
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

__global__ void resolve(const __grid_constant__ via_flow_job job, unsigned pixels)
{
    unsigned pixel = blockIdx.x * block_size + threadIdx.x;
    if (pixel < pixels)
        via_flow_resolve(&job, pixel);
}

} // namespace

via_status via_flow_cuda(const via_flow_job *job, via_stream handle)
{
    auto *stream = static_cast<cudaStream_t>(handle);
    auto *kernel = job->action == VIA_FLOW_START  ? run_patches<VIA_FLOW_START>
                   : job->action == VIA_FLOW_STEP ? run_patches<VIA_FLOW_STEP>
                                                  : run_patches<VIA_FLOW_DRAW>;
    kernel<<<via_blocks_for(via_flow_patches(job->count), block_size), block_size, 0, stream>>>(
        *job);

    unsigned pixels = job->projection.width * job->projection.height;
    if (job->action != VIA_FLOW_START)
        resolve<<<via_blocks_for(pixels, block_size), block_size, 0, stream>>>(*job, pixels);
    return via_check_launches("the flow");
}
