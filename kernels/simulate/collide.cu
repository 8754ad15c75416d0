#include "kernels/simulate/collide.h"

#include "kernels/common/elements.cuh"

extern "C" __global__ void via_collide_move_all(const __grid_constant__ via_collide_job job)
{
    via_run_element<via_collide_move>(job, job.count);
}

extern "C" __global__ void via_collide_enlist_all(const __grid_constant__ via_collide_job job)
{
    via_run_element<via_collide_enlist>(job, job.count);
}

extern "C" __global__ void via_collide_sort_all(const __grid_constant__ via_collide_job job)
{
    via_run_element<via_collide_sort>(job, job.count);
}

extern "C" __global__ void via_collide_touch_all(const __grid_constant__ via_collide_job job)
{
    via_run_element<via_collide_touch>(job, job.count);
}
