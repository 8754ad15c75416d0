#include "kernels/overlay/plot.h"

#include "generated/plot_fatbin.h"
#include "kernels/common/cuda_launch.h"

static void run_on_cpu(const void *arguments)
{
    const via_plot_job job = *(const via_plot_job *)arguments;
#pragma omp parallel for
    for (uint32_t index = 0; index < job.columns; index++) {
        via_column column = via_plot_column(&job, index);
        for (uint64_t i = column.begin; i < column.end; i++)
            column.span = via_span_add(column.span, via_plot_value(&job, i));
        job.spans[index] = column.span;
    }

    via_bounds bounds = via_bounds_of_area(job.canvas, job.area);
#pragma omp parallel for
    for (int32_t y = bounds.top; y < bounds.bottom; y++) {
        for (int32_t x = bounds.left; x < bounds.right; x++)
            via_plot_paint(&job, x, y);
    }
}

static via_cuda_library library = {.fatbin = plot_fatbin};
static via_cuda_function spans = {&library, "via_plot_spans", NULL};
static via_cuda_function tiles = {&library, "via_plot_tiles", NULL};

static via_status run_on_cuda(const void *arguments, via_stream stream)
{
    const via_plot_job *job = arguments;
    VIA_TRY(VIA_CUDA_LAUNCH(&spans, via_cuda_blocks(job->columns, VIA_BLOCK_SIZE), stream, job));

    via_bounds bounds = via_bounds_of_area(job->canvas, job->area);
    via_cuda_shape shape = via_cuda_tiles(bounds.right - bounds.left, bounds.bottom - bounds.top);
    return VIA_CUDA_LAUNCH(&tiles, shape, stream, job, &bounds);
}

const via_kernel via_plot_kernel = {"drawing a plot", run_on_cpu, run_on_cuda};
