#include "kernels/simulate/nbody.h"

#include "kernels/common/elements.cuh"

namespace
{

constexpr unsigned block_size = VIA_NBODY_BLOCK_SIZE;
constexpr unsigned bodies_per_thread = VIA_NBODY_PER_THREAD;
constexpr unsigned bodies_per_block = block_size * bodies_per_thread;
constexpr unsigned pulls_per_round = 8;

__device__ unsigned body_index(unsigned turn)
{
    return blockIdx.x * bodies_per_block + turn * block_size + threadIdx.x;
}

template <bool potential> __device__ __forceinline__ void sum_pulls(const via_nbody &bodies)
{
    __shared__ via_vector tile[block_size];
    via_vector here[bodies_per_thread];
    via_vector sums[bodies_per_thread] = {};
    for (unsigned turn = 0; turn < bodies_per_thread; turn++)
        here[turn] = bodies.positions[min(body_index(turn), bodies.count - 1)];

    auto begin = static_cast<unsigned>(uint64_t{bodies.count} * blockIdx.y / gridDim.y);
    auto end = static_cast<unsigned>(uint64_t{bodies.count} * (blockIdx.y + 1) / gridDim.y);
    for (unsigned first = begin; first < end; first += block_size) {
        unsigned other = first + threadIdx.x;
        __syncthreads();
        tile[threadIdx.x] = other < end ? bodies.positions[other] : via_vector{};
        __syncthreads();

        unsigned filled = min(end - first, block_size);
        for (unsigned round = 0; round < filled; round += pulls_per_round) {
#pragma unroll
            for (unsigned pull = 0; pull < pulls_per_round; pull++) {
#pragma unroll
                for (unsigned turn = 0; turn < bodies_per_thread; turn++) {
                    bool itself = first + round + pull == body_index(turn);
                    sums[turn] = via_add_pull(sums[turn], here[turn], tile[round + pull],
                                              bodies.softening_squared, potential && !itself);
                }
            }
        }
    }

    for (unsigned turn = 0; turn < bodies_per_thread; turn++) {
        if (body_index(turn) < bodies.count)
            bodies.partial_sums[size_t{blockIdx.y} * bodies.count + body_index(turn)] = sums[turn];
    }
}

} // namespace

extern "C" __global__ void __launch_bounds__(block_size) via_nbody_pulls(via_nbody bodies)
{
    sum_pulls<false>(bodies);
}

extern "C" __global__ void __launch_bounds__(block_size)
    via_nbody_pulls_and_potentials(via_nbody bodies)
{
    sum_pulls<true>(bodies);
}

extern "C" __global__ void via_nbody_begin_step(via_nbody_job job)
{
    via_run_element<via_nbody_kick_drift>(job, job.bodies.count);
}

extern "C" __global__ void via_nbody_gather(via_nbody_job job)
{
    via_run_element<via_nbody_gather_kick>(job, job.bodies.count);
}
