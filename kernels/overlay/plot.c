#include "kernels/overlay/plot.h"

void via_plot_cpu(const void *arguments)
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
