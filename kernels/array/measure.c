#include "kernels/array/measure.h"

#include "generated/measure_fatbin.h"
#include "kernels/common/cuda_launch.h"

static void run_on_cpu(const void *arguments)
{
    const via_measure_job job = *(const via_measure_job *)arguments;
    uint64_t count = via_grid_count(&job.values);
#pragma omp parallel for
    for (uint64_t share = 0; share < VIA_MEASURE_SHARES; share++) {
        via_span span = via_span_empty();
        uint64_t end = count * (share + 1) / VIA_MEASURE_SHARES;
        for (uint64_t i = count * share / VIA_MEASURE_SHARES; i < end; i++)
            span = via_measure_element(&job.values, i, span);
        job.shares[share] = span;
    }
}

static via_cuda_library library = {.fatbin = measure_fatbin};
static via_cuda_function shares = {&library, "via_measure_shares", NULL};

static via_status run_on_cuda(const void *arguments, via_stream stream)
{
    const via_measure_job *job = arguments;
    uint64_t count = via_grid_count(&job->values);
    return VIA_CUDA_LAUNCH(&shares, via_cuda_blocks(VIA_MEASURE_SHARES, VIA_BLOCK_SIZE), stream,
                           job, &count);
}

const via_kernel via_measure_kernel = {"finding an array's range", run_on_cpu, run_on_cuda};
