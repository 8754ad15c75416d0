#include "kernels/render/paint.h"

#include "generated/paint_fatbin.h"
#include "kernels/common/cuda_launch.h"

static void run_on_cpu(const void *arguments)
{
    const via_paint_job job = *(const via_paint_job *)arguments;
    for (uint64_t i = 0; i < job.count; i++)
        via_paint_element(&job, i);
}

static via_cuda_library library = {.fatbin = paint_fatbin};
static via_cuda_function elements = {&library, "via_paint_elements", NULL};

static via_status run_on_cuda(const void *arguments, via_stream stream)
{
    const via_paint_job *job = arguments;
    return VIA_CUDA_LAUNCH(&elements, via_cuda_elements(job->count, VIA_BLOCK_SIZE), stream, job);
}

const via_kernel via_paint_kernel = {"colouring particles", run_on_cpu, run_on_cuda};
