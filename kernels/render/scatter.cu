#include "kernels/render/scatter.h"

#include "kernels/common/elements.cuh"

extern "C" __global__ void via_scatter_elements(const __grid_constant__ via_scatter_job job)
{
    via_run_element<via_scatter_element>(job, job.count);
}
