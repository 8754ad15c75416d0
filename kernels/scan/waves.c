#include "kernels/scan/waves.h"

#include "generated/waves_fatbin.h"
#include "kernels/common/cuda_launch.h"

static void run_on_cpu(const void *arguments)
{
    const via_waves_job job = *(const via_waves_job *)arguments;
#pragma omp parallel for
    for (uint64_t i = 0; i < job.count; i++)
        via_waves_element(&job, i);
}

static via_cuda_library library = {.fatbin = waves_fatbin};
static via_cuda_function values = {&library, "via_waves_values", NULL};

static via_status run_on_cuda(const void *arguments, via_stream stream)
{
    const via_waves_job *job = arguments;
    uint32_t blocks = via_blocks_for(job->count, VIA_BLOCK_SIZE * VIA_WAVES_PER_THREAD);
    return VIA_CUDA_LAUNCH(&values, via_cuda_blocks(blocks, VIA_BLOCK_SIZE), stream, job);
}

const via_kernel via_waves_kernel = {"generating waves", run_on_cpu, run_on_cuda};
