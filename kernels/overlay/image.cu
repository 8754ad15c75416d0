#include "kernels/overlay/image.h"

#include "kernels/overlay/tiles.cuh"

extern "C" __global__ void via_image_tiles(const __grid_constant__ via_image_job job,
                                           via_bounds bounds)
{
    via_paint_tile<via_image_paint>(job, bounds);
}
