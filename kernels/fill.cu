#include "fill.h"

#include "launch.cuh"

namespace
{

constexpr unsigned block_size = 256;

__global__ void fill(via_fill_job job)
{
    uint64_t i = uint64_t{blockIdx.x} * block_size + threadIdx.x;
    if (i < job.count)
        via_fill_element(&job, i);
}

} // namespace

via_status via_fill_cuda(const via_fill_job *job, via_stream stream)
{
    fill<<<via_blocks_for(job->count, block_size), block_size, 0,
           static_cast<cudaStream_t>(stream)>>>(*job);
    return via_check_launches("the fill kernel");
}
