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

} // namespace

extern "C" __global__ void via_move_delay(uint64_t nanoseconds)
{
    uint64_t start = now_ns();
    while (now_ns() - start < nanoseconds) {
#if __CUDA_ARCH__ >= 700
        __nanosleep(1000);
#endif
    }
}

extern "C" __global__ void via_move_bytes(const __grid_constant__ via_move_job job)
{
    via_run_element<via_move_byte>(job, job.size);
}
