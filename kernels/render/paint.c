#include "kernels/render/paint.h"

void via_paint_cpu(const void *arguments)
{
    const via_paint_job job = *(const via_paint_job *)arguments;
    for (uint64_t i = 0; i < job.count; i++)
        via_paint_element(&job, i);
}
