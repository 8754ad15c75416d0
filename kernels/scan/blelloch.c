#include "kernels/scan/blelloch.h"

#include "generated/blelloch_fatbin.h"
#include "kernels/common/cuda_launch.h"

static void run_on_cpu(const void *arguments)
{
    const via_blelloch_job *job = arguments;
    for (uint32_t cell = 0; cell < 1U << job->depth; cell++)
        via_blelloch_element(job, cell);
}

static via_cuda_library library = {.fatbin = blelloch_fatbin};
static via_cuda_function elements = {&library, "via_blelloch_elements", NULL};

static via_status run_on_cuda(const void *arguments, via_stream stream)
{
    const via_blelloch_job *job = arguments;
    return VIA_CUDA_LAUNCH(&elements, via_cuda_elements(1U << job->depth, VIA_BLOCK_SIZE), stream,
                           job);
}

const via_kernel via_blelloch_kernel = {"a level of the Blelloch scan", run_on_cpu, run_on_cuda};
