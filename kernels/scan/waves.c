#include "kernels/scan/waves.h"

void via_waves_cpu(const void *arguments)
{
    const via_waves_job job = *(const via_waves_job *)arguments;
#pragma omp parallel for
    for (uint64_t i = 0; i < job.count; i++)
        via_waves_element(&job, i);
}
