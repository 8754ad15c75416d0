#include "kernels/testing/fill.h"

#include "kernels/common/elements.cuh"

extern "C" __global__ void via_fill_elements(const __grid_constant__ via_fill_job job)
{
    via_run_element<via_fill_element>(job, job.count);
}
