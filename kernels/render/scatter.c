#include "kernels/render/scatter.h"

void via_scatter_cpu(const void *arguments)
{
    const via_scatter_job job = *(const via_scatter_job *)arguments;
#pragma omp parallel for
    for (uint64_t i = 0; i < job.count; i++)
        via_scatter_element(&job, i);
}
