/* Runs a layer's function on each pixel within some bounds, one to a thread. */
#ifndef VIA_KERNELS_OVERLAY_TILES_CUH
#define VIA_KERNELS_OVERLAY_TILES_CUH

#include "kernels/common/kernel.h"
#include "kernels/overlay/canvas.h"

template <auto paint, class Job>
static __device__ void via_paint_tile(const Job &job, via_bounds bounds)
{
    int32_t x = bounds.left + static_cast<int32_t>(blockIdx.x * VIA_TILE_WIDTH + threadIdx.x);
    int32_t y = bounds.top + static_cast<int32_t>(blockIdx.y * VIA_TILE_HEIGHT + threadIdx.y);
    if (x < bounds.right && y < bounds.bottom)
        paint(&job, x, y);
}

#endif
