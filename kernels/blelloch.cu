#include "blelloch.h"

#include "launch.cuh"

namespace
{

constexpr unsigned block_size = 128;

__global__ void write_row(via_blelloch_job job)
{
    unsigned cell = blockIdx.x * block_size + threadIdx.x;
    if (cell < 1U << job.depth)
        via_blelloch_element(&job, cell);
}

} // namespace

via_status via_blelloch_cuda(const via_blelloch_job *job, via_stream stream)
{
    write_row<<<via_blocks_for(1U << job->depth, block_size), block_size, 0,
                static_cast<cudaStream_t>(stream)>>>(*job);
    return via_check_launches("a level of the scan");
}
