#include "kernels/overlay/image.h"

void via_image_cpu(const void *arguments)
{
    const via_image_job job = *(const via_image_job *)arguments;
    via_bounds bounds = via_bounds_of_area(job.canvas, job.area);
#pragma omp parallel for
    for (int32_t y = bounds.top; y < bounds.bottom; y++) {
        for (int32_t x = bounds.left; x < bounds.right; x++)
            via_image_paint(&job, x, y);
    }
}
