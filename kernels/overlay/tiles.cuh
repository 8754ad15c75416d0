/* Runs a layer's function on each pixel of its area. */
#ifndef VIA_KERNELS_OVERLAY_TILES_CUH
#define VIA_KERNELS_OVERLAY_TILES_CUH

#include "kernels/common/launch.cuh"
#include "kernels/overlay/canvas.h"

constexpr unsigned via_tile_width = 32;
constexpr unsigned via_tile_height = 8;

template <class Job, void paint(const Job *, int32_t, int32_t)>
static __global__ void via_paint_tile(const __grid_constant__ Job job, via_bounds bounds)
{
    int32_t x = bounds.left + static_cast<int32_t>(blockIdx.x * via_tile_width + threadIdx.x);
    int32_t y = bounds.top + static_cast<int32_t>(blockIdx.y * via_tile_height + threadIdx.y);
    if (x < bounds.right && y < bounds.bottom)
        paint(&job, x, y);
}

/* The job has a canvas and an area. */
template <class Job, void paint(const Job *, int32_t, int32_t)>
static void via_paint_tiles(const Job &job, via_stream stream)
{
    via_bounds bounds = via_bounds_of_area(job.canvas, job.area);
    dim3 tiles(via_blocks_for(static_cast<uint64_t>(bounds.right - bounds.left), via_tile_width),
               via_blocks_for(static_cast<uint64_t>(bounds.bottom - bounds.top), via_tile_height));
    if (tiles.x != 0 && tiles.y != 0)
        via_paint_tile<Job, paint><<<tiles, dim3(via_tile_width, via_tile_height), 0,
                                     static_cast<cudaStream_t>(stream)>>>(job, bounds);
}

#endif
