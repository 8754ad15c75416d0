#include "kernels/scan/waves.h"

extern "C" __global__ void via_waves_values(via_waves_job job)
{
    for (unsigned turn = 0; turn < VIA_WAVES_PER_THREAD; turn++) {
        uint64_t i =
            (uint64_t{blockIdx.x} * VIA_WAVES_PER_THREAD + turn) * VIA_BLOCK_SIZE + threadIdx.x;
        if (i < job.count)
            via_waves_element(&job, i);
    }
}
