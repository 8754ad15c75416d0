#include "kernels/scan/blelloch.h"

#include "kernels/common/elements.cuh"

extern "C" __global__ void via_blelloch_elements(const __grid_constant__ via_blelloch_job job)
{
    via_run_element<via_blelloch_element>(job, 1U << job.depth);
}
