#include "kernels/render/scatter.h"

#include "generated/scatter_fatbin.h"
#include "kernels/common/cuda_launch.h"

static void run_on_cpu(const void *arguments)
{
    const via_scatter_job job = *(const via_scatter_job *)arguments;
#pragma omp parallel for
    for (uint64_t i = 0; i < job.count; i++)
        via_scatter_element(&job, i);
}

static via_cuda_library library = {.fatbin = scatter_fatbin};
static via_cuda_function elements = {&library, "via_scatter_elements", NULL};

static via_status run_on_cuda(const void *arguments, via_stream stream)
{
    const via_scatter_job *job = arguments;
    return VIA_CUDA_LAUNCH(&elements, via_cuda_elements(job->count, VIA_BLOCK_SIZE), stream, job);
}

const via_kernel via_scatter_kernel = {"converting points", run_on_cpu, run_on_cuda};
