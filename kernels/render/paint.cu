#include "kernels/render/paint.h"

#include "kernels/common/elements.cuh"

extern "C" __global__ void via_paint_elements(const __grid_constant__ via_paint_job job)
{
    via_run_element<via_paint_element>(job, job.count);
}
