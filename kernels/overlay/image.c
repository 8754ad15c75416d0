#include "kernels/overlay/image.h"

#include "generated/image_fatbin.h"
#include "kernels/common/cuda_launch.h"

static void run_on_cpu(const void *arguments)
{
    const via_image_job job = *(const via_image_job *)arguments;
    via_bounds bounds = via_bounds_of_area(job.canvas, job.area);
#pragma omp parallel for
    for (int32_t y = bounds.top; y < bounds.bottom; y++) {
        for (int32_t x = bounds.left; x < bounds.right; x++)
            via_image_paint(&job, x, y);
    }
}

static via_cuda_library library = {.fatbin = image_fatbin};
static via_cuda_function tiles = {&library, "via_image_tiles", NULL};

static via_status run_on_cuda(const void *arguments, via_stream stream)
{
    const via_image_job *job = arguments;
    via_bounds bounds = via_bounds_of_area(job->canvas, job->area);
    via_cuda_shape shape = via_cuda_tiles(bounds.right - bounds.left, bounds.bottom - bounds.top);
    return VIA_CUDA_LAUNCH(&tiles, shape, stream, job, &bounds);
}

const via_kernel via_image_kernel = {"drawing an image", run_on_cpu, run_on_cuda};
