#include "kernels/simulate/flow.h"

#include "generated/flow_fatbin.h"
#include "kernels/common/cuda_launch.h"

VIA_VECTORISED static void run_patch(const via_flow_job *job, uint64_t index)
{
    float floats[3 * VIA_PATCH];
    for (uint32_t i = 0; i < VIA_FLOW_VECTORS; i++)
        memcpy(floats + (size_t)4 * i, &job->state[via_flow_vector_index(index, i)],
               sizeof(via_vector));

    via_patch patch = via_patch_of(job, index);
    if (job->action == VIA_FLOW_START || (job->action == VIA_FLOW_STEP && patch.age == 0))
        via_flow_start_patch(job, patch, floats);
    if (job->action == VIA_FLOW_START)
        via_flow_age_patch(patch, floats);
    else
        via_flow_draw_patch(job, patch, floats);

    for (uint32_t i = 0; i < VIA_FLOW_VECTORS && job->action != VIA_FLOW_DRAW; i++)
        memcpy(&job->state[via_flow_vector_index(index, i)], floats + (size_t)4 * i,
               sizeof(via_vector));
}

static void run_on_cpu(const void *arguments)
{
    const via_flow_job *job = arguments;
#pragma omp parallel for schedule(dynamic, VIA_FLOW_TILE)
    for (uint64_t index = 0; index < via_flow_patches(job->count); index++)
        run_patch(job, index);
    if (job->action == VIA_FLOW_START)
        return;

#pragma omp parallel for
    for (uint32_t pixel = 0; pixel < job->projection.width * job->projection.height; pixel++)
        via_flow_resolve(job, pixel);
}

static via_cuda_library library = {.fatbin = flow_fatbin};
static via_cuda_function start = {&library, "via_flow_start", NULL};
static via_cuda_function step = {&library, "via_flow_step", NULL};
static via_cuda_function draw = {&library, "via_flow_draw", NULL};
static via_cuda_function resolve_pixels = {&library, "via_flow_resolve_pixels", NULL};

static via_status run_on_cuda(const void *arguments, via_stream stream)
{
    const via_flow_job *job = arguments;
    via_cuda_shape patches = via_cuda_elements(via_flow_patches(job->count), VIA_FLOW_TILE);
    if (job->action == VIA_FLOW_START)
        return VIA_CUDA_LAUNCH(&start, patches, stream, job);

    uint32_t pixels = job->projection.width * job->projection.height;
    VIA_TRY(VIA_CUDA_LAUNCH(job->action == VIA_FLOW_STEP ? &step : &draw, patches, stream, job));
    return VIA_CUDA_LAUNCH(&resolve_pixels, via_cuda_elements(pixels, VIA_FLOW_TILE), stream, job,
                           &pixels);
}

const via_kernel via_flow_kernel = {"the flow", run_on_cpu, run_on_cuda};
