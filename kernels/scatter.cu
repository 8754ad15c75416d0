#include "scatter.h"

#include "launch.cuh"

namespace
{

constexpr unsigned block_size = 256;

__global__ void scatter(const __grid_constant__ via_scatter_job job)
{
    uint64_t index = uint64_t{blockIdx.x} * block_size + threadIdx.x;
    if (index < job.count)
        via_scatter_element(&job, index);
}

} // namespace

via_status via_scatter_cuda(const via_scatter_job *job, via_stream stream)
{
    scatter<<<via_blocks_for(job->count, block_size), block_size, 0,
              static_cast<cudaStream_t>(stream)>>>(*job);
    return via_check_launches("the conversion of points");
}
