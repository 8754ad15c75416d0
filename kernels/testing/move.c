#include "kernels/testing/move.h"

#include "generated/move_fatbin.h"
#include "kernels/common/cuda_launch.h"
#include "os/clock.h"

static void run_on_cpu(const void *arguments)
{
    via_move_job job = *(const via_move_job *)arguments;
    if (job.pause_us != 0)
        via_clock_sleep(job.pause_us * VIA_NS_PER_US);
    for (size_t i = 0; i < job.size; i++)
        via_move_byte(&job, i);
}

static via_cuda_library library = {.fatbin = move_fatbin};
static via_cuda_function delay = {&library, "via_move_delay", NULL};
static via_cuda_function bytes = {&library, "via_move_bytes", NULL};

static via_status run_on_cuda(const void *arguments, via_stream stream)
{
    const via_move_job *job = arguments;
    uint64_t nanoseconds = job->pause_us * VIA_NS_PER_US;
    if (nanoseconds != 0)
        VIA_TRY(VIA_CUDA_LAUNCH(&delay, via_cuda_blocks(1, 1), stream, &nanoseconds));
    return VIA_CUDA_LAUNCH(&bytes, via_cuda_elements(job->size, VIA_BLOCK_SIZE), stream, job);
}

const via_kernel via_move_kernel = {"moving bytes", run_on_cpu, run_on_cuda};
