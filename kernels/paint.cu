#include "paint.h"

#include "launch.cuh"

namespace
{

constexpr unsigned block_size = 256;

__global__ void paint(const __grid_constant__ via_paint_job job)
{
    uint64_t i = uint64_t{blockIdx.x} * block_size + threadIdx.x;
    if (i < job.count)
        via_paint_element(&job, i);
}

} // namespace

via_status via_paint_cuda(const via_paint_job *job, via_stream stream)
{
    paint<<<via_blocks_for(job->count, block_size), block_size, 0,
            static_cast<cudaStream_t>(stream)>>>(*job);
    return via_check_launches("the painting of the particles");
}
