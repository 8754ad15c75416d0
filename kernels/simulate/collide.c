#include "kernels/simulate/collide.h"

#include "generated/collide_fatbin.h"
#include "kernels/common/cuda_launch.h"

static void run_on_cpu(const void *arguments)
{
    const via_collide_job job = *(const via_collide_job *)arguments;
    if (job.action == VIA_COLLIDE_MOVE) {
        for (uint32_t i = 0; i < job.count; i++)
            via_collide_move(&job, i);
        return;
    }

    for (uint32_t i = 0; i < job.count; i++)
        via_collide_enlist(&job, i);
    for (uint32_t i = 0; i < job.count; i++)
        via_collide_sort(&job, i);
#pragma omp parallel for schedule(dynamic, 512)
    for (uint32_t i = 0; i < job.count; i++)
        via_collide_touch(&job, i);
}

static via_cuda_library library = {.fatbin = collide_fatbin};
static via_cuda_function move_all = {&library, "via_collide_move_all", NULL};
static via_cuda_function enlist_all = {&library, "via_collide_enlist_all", NULL};
static via_cuda_function sort_all = {&library, "via_collide_sort_all", NULL};
static via_cuda_function touch_all = {&library, "via_collide_touch_all", NULL};

static via_status run_on_cuda(const void *arguments, via_stream stream)
{
    const via_collide_job *job = arguments;
    const uint32_t block_size = 128;
    via_cuda_shape shape = via_cuda_elements(job->count, block_size);
    if (job->action == VIA_COLLIDE_MOVE)
        return VIA_CUDA_LAUNCH(&move_all, shape, stream, job);

    VIA_TRY(VIA_CUDA_LAUNCH(&enlist_all, shape, stream, job));
    VIA_TRY(VIA_CUDA_LAUNCH(&sort_all, shape, stream, job));
    return VIA_CUDA_LAUNCH(&touch_all, shape, stream, job);
}

const via_kernel via_collide_kernel = {"colliding spheres", run_on_cpu, run_on_cuda};
