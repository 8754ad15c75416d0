/* The pulls among many bodies, with each pair's distance found once for both of them.
 *
 * The bodies form groups round a circle. A block takes one group and the group `offset` places on,
 * and leaves their pulls in two slices that no other block of its launch writes. So it needs no
 * atomics, and a run gives the same bits every time. */
#include "kernels/simulate/nbody.h"

namespace
{

constexpr unsigned lanes = 32;
constexpr unsigned block_size = VIA_NBODY_BLOCK_SIZE;
constexpr unsigned bodies_per_thread = VIA_NBODY_PAIRS_PER_THREAD;
constexpr unsigned group_size = block_size * bodies_per_thread;

__device__ via_vector load_body(const via_nbody &bodies, unsigned index)
{
    return index < bodies.count ? bodies.positions[index] : via_vector{};
}

/* Pairs each lane's bodies with 32 others. The others rotate through the lanes, and shuffles pass
 * the sum of the pulls on each along with it. */
__device__ void meet(const via_vector (&here)[bodies_per_thread],
                     via_vector (&sums)[bodies_per_thread], const via_vector *others,
                     via_vector *other_sums, float softening_squared)
{
    unsigned lane = threadIdx.x % lanes;
    via_vector back = other_sums[lane];
#pragma unroll 4
    for (unsigned step = 0; step < lanes; step++) {
        via_vector other = others[(lane + step) % lanes];
#pragma unroll
        for (unsigned turn = 0; turn < bodies_per_thread; turn++) {
            via_vector apart = via_offset(other, here[turn]);
            float inverse = via_inverse_root(softening_squared + apart.x * apart.x +
                                             apart.y * apart.y + apart.z * apart.z);
            float cubed = inverse * inverse * inverse;
            sums[turn] = via_advance(sums[turn], other.w * cubed, apart);
            back = via_advance(back, -here[turn].w * cubed, apart);
        }

        auto next = static_cast<int>(lane + 1);
        back = via_vector_of(__shfl_sync(~0U, back.x, next), __shfl_sync(~0U, back.y, next),
                             __shfl_sync(~0U, back.z, next), 0);
    }
    other_sums[lane] = back;
}

__device__ void store(const via_nbody &bodies, unsigned slice, unsigned index, bool adds,
                      via_vector sum)
{
    if (index >= bodies.count)
        return;
    via_vector *place = bodies.partial_sums + (size_t{slice} * bodies.count + index);
    sum.w = 0;
    *place = adds ? via_add_scaled(*place, 1, sum) : sum;
}

} // namespace

extern "C" __global__ void __launch_bounds__(block_size, 4)
    via_nbody_pairs(const __grid_constant__ via_nbody bodies, unsigned first_offset)
{
    __shared__ via_vector others[group_size];
    __shared__ via_vector other_sums[group_size];
    via_vector here[bodies_per_thread];
    via_vector sums[bodies_per_thread] = {};
    unsigned offset = first_offset + blockIdx.y;
    unsigned own_group = blockIdx.x * group_size;
    unsigned other_group = (blockIdx.x + offset) % gridDim.x * group_size;
#pragma unroll
    for (unsigned turn = 0; turn < bodies_per_thread; turn++) {
        unsigned member = turn * block_size + threadIdx.x;
        here[turn] = load_body(bodies, own_group + member);
        others[member] = load_body(bodies, other_group + member);
        other_sums[member] = via_vector{};
    }

    /* Between two barriers each warp has a part of the other group to itself. */
    constexpr unsigned part = lanes * bodies_per_thread;
    for (unsigned passed = 0; passed < group_size; passed += lanes) {
        if (passed % part == 0)
            __syncthreads();
        unsigned first = (threadIdx.x / lanes * part + passed) % group_size;
        meet(here, sums, others + first, other_sums + first, bodies.softening_squared);
    }
    __syncthreads();

    /* When a group is paired with itself or with the opposite group, each pair of bodies comes up
     * twice, so the reverse pulls are dropped. */
    bool met_twice = 2 * offset % gridDim.x == 0;
#pragma unroll
    for (unsigned turn = 0; turn < bodies_per_thread; turn++) {
        unsigned member = turn * block_size + threadIdx.x;
        store(bodies, 2 * blockIdx.y, own_group + member, first_offset != 0, sums[turn]);
        store(bodies, 2 * blockIdx.y + 1, other_group + member, first_offset != 0,
              met_twice ? via_vector{} : other_sums[member]);
    }
}
