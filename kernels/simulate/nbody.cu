#include "kernels/simulate/nbody.h"

#include "kernels/common/launch.cuh"
#include "kernels/simulate/nbody_pairs.cuh"

#include <algorithm>

namespace
{

constexpr unsigned block_size = 128;
constexpr unsigned bodies_per_thread = 4; /* each shared-memory read serves this many pulls */
constexpr unsigned bodies_per_block = block_size * bodies_per_thread;
constexpr unsigned pulls_per_round = 8;
constexpr unsigned blocks_per_multiprocessor = 32; /* enough that the last wave hardly matters */
constexpr unsigned most_slices = 64;

__device__ unsigned body_index(unsigned turn)
{
    return blockIdx.x * bodies_per_block + turn * block_size + threadIdx.x;
}

template <bool potential> __global__ void __launch_bounds__(block_size) sum_pulls(via_nbody bodies)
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

template <void (*element)(const via_nbody_job *, uint32_t)>
__global__ void for_each_body(via_nbody_job job)
{
    unsigned i = blockIdx.x * block_size + threadIdx.x;
    if (i < job.bodies.count)
        element(&job, i);
}

} // namespace

uint32_t via_nbody_cuda_slices(uint32_t count, uint32_t multiprocessors)
{
    if (count >= pairs::least_bodies)
        return pairs::slices_for(count, multiprocessors);

    unsigned wanted = via_blocks_for(uint64_t{multiprocessors} * blocks_per_multiprocessor,
                                     via_blocks_for(count, bodies_per_block));
    return std::min({wanted, most_slices, via_blocks_for(count, block_size)});
}

via_status via_nbody_cuda(const via_nbody_job *job, via_stream handle)
{
    auto *stream = static_cast<cudaStream_t>(handle);
    unsigned blocks = via_blocks_for(job->bodies.count, block_size);
    dim3 grid(via_blocks_for(job->bodies.count, bodies_per_block), job->bodies.slices);

    switch (job->action) {
    case VIA_NBODY_MEASURE:
        sum_pulls<true><<<grid, block_size, 0, stream>>>(job->bodies);
        for_each_body<via_nbody_gather_kick><<<blocks, block_size, 0, stream>>>(*job);
        break;
    case VIA_NBODY_STEP:
        for_each_body<via_nbody_kick_drift><<<blocks, block_size, 0, stream>>>(*job);
        if (job->bodies.count >= pairs::least_bodies)
            pairs::launch(job->bodies, stream);
        else
            sum_pulls<false><<<grid, block_size, 0, stream>>>(job->bodies);
        for_each_body<via_nbody_gather_kick><<<blocks, block_size, 0, stream>>>(*job);
        break;
    }
    return via_check_launches("the N-body kernels");
}
