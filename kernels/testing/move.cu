#include "kernels/testing/move.h"

#include "kernels/common/elements.cuh"

namespace
{

__device__ uint64_t now_ns()
{
    uint64_t time = 0;
    asm volatile("mov.u64 %0, %%globaltimer;" : "=l"(time));
    return time;
}

__global__ void pause_for(uint64_t nanoseconds)
{
    uint64_t start = now_ns();
    while (now_ns() - start < nanoseconds) {
#if __CUDA_ARCH__ >= 700
        __nanosleep(1000);
#endif
    }
}

} // namespace

via_status via_move_cuda(const via_move_job *job, via_stream stream)
{
    if (job->pause_us != 0)
        pause_for<<<1, 1, 0, static_cast<cudaStream_t>(stream)>>>(uint64_t{job->pause_us} * 1000);
    via_run_elements<via_move_byte>(*job, job->size, stream);
    return via_check_launches("the move kernel");
}
