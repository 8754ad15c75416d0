#include "kernels/overlay/figures.h"

namespace
{

constexpr int32_t tile_width = VIA_TILE_WIDTH;
constexpr int32_t tile_height = VIA_TILE_HEIGHT;

__device__ bool overlap(via_bounds a, via_bounds b)
{
    return a.left < b.right && b.left < a.right && a.top < b.bottom && b.top < a.bottom;
}

} // namespace

/* A warp is one row of a tile. It tests 32 figures at once, and paints those that touch it. */
extern "C" __global__ void via_figures_tiles(const __grid_constant__ via_figures_job job,
                                             via_bounds all)
{
    __shared__ via_bounds bounds[VIA_FIGURES_PER_LAUNCH];
    unsigned thread = threadIdx.y * tile_width + threadIdx.x;
    if (thread < job.count)
        bounds[thread] = via_figure_bounds(job.canvas, &job.figures[thread]);
    __syncthreads();

    int32_t left = all.left + static_cast<int32_t>(blockIdx.x * tile_width);
    int32_t x = left + static_cast<int32_t>(threadIdx.x);
    int32_t y = all.top + static_cast<int32_t>(blockIdx.y * tile_height + threadIdx.y);
    for (unsigned first = 0; first < job.count; first += tile_width) {
        unsigned own = first + threadIdx.x;
        bool touches = own < job.count && overlap(bounds[own], {left, y, left + tile_width, y + 1});

        for (unsigned rest = __ballot_sync(~0U, touches); rest != 0; rest &= rest - 1) {
            unsigned index = first + static_cast<unsigned>(__ffs(static_cast<int>(rest))) - 1;
            if (!overlap(bounds[index], {x, y, x + 1, y + 1}))
                continue;
            uint32_t *pixel = via_canvas_at(job.canvas, x, y);
            *pixel = via_paint_figure(&job.figures[index], job.atlas, x, y, *pixel);
        }
    }
}
