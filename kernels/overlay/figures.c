#include "kernels/overlay/figures.h"

_Static_assert(offsetof(via_figures_job, figures[VIA_FIGURES_PER_CALL]) <= VIA_MAX_CALL_ARGUMENTS,
               "the figures of one call must fit its arguments");

void via_figures_cpu(const void *arguments)
{
    const via_figures_job *job = arguments;
    for (size_t i = 0; i < job->count; i++) {
        via_figure figure = job->figures[i];
        via_bounds bounds = via_figure_bounds(job->canvas, &figure);

        for (int32_t y = bounds.top; y < bounds.bottom; y++) {
            uint32_t *row = via_canvas_at(job->canvas, 0, y);
            for (int32_t x = bounds.left; x < bounds.right; x++)
                row[x] = via_paint_figure(&figure, job->atlas, x, y, row[x]);
        }
    }
}
