#include "move.h"

#include "launch.cuh"

namespace
{

constexpr unsigned block_size = 256;

__device__ uint64_t now_ns()
{
    uint64_t time = 0;
    asm volatile("mov.u64 %0, %%globaltimer;" : "=l"(time));
    return time;
}

__global__ void pause_for(uint64_t nanoseconds)
{
    uint64_t start = now_ns();
    while (now_ns() - start < nanoseconds)
        __nanosleep(1000);
}

__global__ void move(via_move_job job)
{
    size_t i = size_t{blockIdx.x} * block_size + threadIdx.x;
    if (i < job.size)
        via_move_byte(&job, i);
}

} // namespace

via_status via_move_cuda(const via_move_job *job, via_stream handle)
{
    auto *stream = static_cast<cudaStream_t>(handle);
    if (job->pause_us != 0)
        pause_for<<<1, 1, 0, stream>>>(uint64_t{job->pause_us} * 1000);
    if (job->size != 0)
        move<<<via_blocks_for(job->size, block_size), block_size, 0, stream>>>(*job);
    return via_check_launches("the move kernel");
}
