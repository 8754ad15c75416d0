#include "collide.h"

#include "launch.cuh"

namespace
{

constexpr unsigned block_size = 128;

template <void (*element)(const via_collide_job *, uint32_t)>
__global__ void for_each_sphere(const __grid_constant__ via_collide_job job)
{
    unsigned i = blockIdx.x * block_size + threadIdx.x;
    if (i < job.count)
        element(&job, i);
}

} // namespace

via_status via_collide_cuda(const via_collide_job *job, via_stream handle)
{
    auto *stream = static_cast<cudaStream_t>(handle);
    unsigned blocks = via_blocks_for(job->count, block_size);
    if (job->action == VIA_COLLIDE_MOVE) {
        for_each_sphere<via_collide_move><<<blocks, block_size, 0, stream>>>(*job);
    } else {
        for_each_sphere<via_collide_enlist><<<blocks, block_size, 0, stream>>>(*job);
        for_each_sphere<via_collide_sort><<<blocks, block_size, 0, stream>>>(*job);
        for_each_sphere<via_collide_touch><<<blocks, block_size, 0, stream>>>(*job);
    }
    return via_check_launches("the collisions");
}
