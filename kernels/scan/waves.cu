#include "kernels/scan/waves.h"

#include "kernels/common/launch.cuh"

namespace
{

constexpr unsigned block_size = 256;
constexpr unsigned values_per_thread = 8;

__global__ void make_waves(via_waves_job job)
{
    for (unsigned turn = 0; turn < values_per_thread; turn++) {
        uint64_t i = (uint64_t{blockIdx.x} * values_per_thread + turn) * block_size + threadIdx.x;
        if (i < job.count)
            via_waves_element(&job, i);
    }
}

} // namespace

via_status via_waves_cuda(const via_waves_job *job, via_stream stream)
{
    make_waves<<<via_blocks_for(job->count, block_size * values_per_thread), block_size, 0,
                 static_cast<cudaStream_t>(stream)>>>(*job);
    return via_check_launches("the waves");
}
