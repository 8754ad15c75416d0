/* Decoupled look-back: how a tile learns the sum of everything before it, in a single pass.
 *
 * 32 tiles are a group, and 32 groups a run. The sum is always formed in the same order: the
 * earlier runs, the earlier groups of this run, and the earlier tiles of this group. So float
 * results are reproducible, and no tile waits on a long chain of others. A block's index is its
 * tile's: as CUB does, this relies on blocks starting in order. */
#ifndef VIA_KERNELS_SCAN_LOOK_BACK_CUH
#define VIA_KERNELS_SCAN_LOOK_BACK_CUH

#include "kernels/scan/warp_copy.cuh"

/* The sum of some elements or, if a segment starts among them, of those from its head on. */
template <class T> struct partial_sum {
    T value;
    bool has_head;
};

/* How a block reads and writes what other blocks of the launch do. */
#if __CUDA_ARCH__ >= 700
#define ACROSS_BLOCKS ".relaxed.gpu.global"
#else
#define ACROSS_BLOCKS ".volatile.global"
#endif

/* For the first warp, which reads it while the tile loads. The next number is this launch's stamp.
 */
static __device__ inline unsigned count_launches(const via_scan_launch &launch)
{
    const volatile unsigned &launches = launch.scratch->launches;
    return threadIdx.x < lanes && gridDim.x > 1 ? launches : 0;
}

/* The sums that tiles, groups or runs publish. One is valid once it has this launch's stamp, beside
 * which lies its flag. */
template <class T> struct published_sums {
    static constexpr size_t halves = sizeof(T) / 4;
    via_published_sum *sums;
    unsigned stamp;

    __device__ void publish(unsigned index, partial_sum<T> sum) const
    {
        unsigned parts[halves];
        memcpy(parts, &sum.value, sizeof sum.value);
        unsigned long long status = stamp << 1 | sum.has_head;
        asm volatile("st" ACROSS_BLOCKS ".v2.u64 [%0], {%1, %2};" ::"l"(sums + index),
                     "l"(status << 32 | parts[0]), "l"(status << 32 | parts[halves - 1])
                     : "memory");
    }

    __device__ bool read(unsigned index, partial_sum<T> &sum) const
    {
        unsigned long long words[2];
        if constexpr (halves == 1)
            asm volatile("ld" ACROSS_BLOCKS ".u64 %0, [%1];"
                         : "=l"(words[0])
                         : "l"(sums + index)
                         : "memory");
        else
            asm volatile("ld" ACROSS_BLOCKS ".v2.u64 {%0, %1}, [%2];"
                         : "=l"(words[0]), "=l"(words[1])
                         : "l"(sums + index)
                         : "memory");

        unsigned parts[halves];
        bool ready = true;
        for (size_t half = 0; half < halves; half++) {
            auto status = static_cast<unsigned>(words[half] >> 32);
            parts[half] = static_cast<unsigned>(words[half]);
            sum.has_head = status & 1;
            ready &= (status ^ stamp << 1) <= 1;
        }
        memcpy(&sum.value, parts, sizeof sum.value);
        return ready;
    }
};

template <class Accumulator, bool segmented> struct look_back {
    using T = typename Accumulator::type;
    using partial = partial_sum<T>;
    Accumulator combine;

    __device__ partial join(partial earlier, partial later) const
    {
        if (segmented && later.has_head)
            return later;
        return {combine(earlier.value, later.value), segmented && earlier.has_head};
    }

    __device__ partial nothing() const
    {
        return {combine.identity(), false};
    }

    /* Gives the combination of the lanes before this one, and that of all, among the first `width`.
     * The other lanes have no head. */
    template <unsigned width = lanes>
    __device__ partial scan_warp(partial own, partial &total) const
    {
        unsigned heads = segmented ? __ballot_sync(every_lane, own.has_head) : 0;
        unsigned earlier = heads & ((1U << lane()) - 1);
        unsigned start = segmented && own.has_head ? lane() : lanes - 1 - __clz(earlier | 1);
        T value = own.value;
#pragma unroll
        for (unsigned distance = 1; distance < width; distance *= 2) {
            T before = __shfl_up_sync(every_lane, value, distance);
            value = lane() >= start + distance ? combine(before, value) : value;
        }
        total = {__shfl_sync(every_lane, value, width - 1), heads != 0};
        value = __shfl_up_sync(every_lane, value, 1);
        return {lane() == 0 ? combine.identity() : value, earlier != 0};
    }

    /* A plain sum commutes, so it needs no scan. */
    __device__ partial reduce_warp(partial own) const
    {
        if (segmented || combine.op() != VIA_SCAN_SUM) {
            scan_warp(own, own);
        } else {
#pragma unroll
            for (unsigned distance = 1; distance < lanes; distance *= 2)
                own.value = combine(own.value, __shfl_xor_sync(every_lane, own.value, distance));
            own.has_head = false;
        }
        return own;
    }

    /* Waits for the sums before `index` among its 32, one for each lane, and combines them. */
    __device__ partial gather(published_sums<T> level, unsigned index, partial sum,
                              bool ready) const
    {
        if (index % lanes == 0)
            return nothing();
        while (!__all_sync(every_lane, ready)) /* a divergent loop makes 64-bit kernels spill */
            ready = ready || level.read(index - index % lanes + lane(), sum);
        return reduce_warp(lane() < index % lanes ? sum : nothing());
    }

    /* The last tile of a group or run also publishes the sum of that group or run. The very last
     * has heard from all the others, so they have read the stamp, and it may advance that. */
    __device__ partial exchange(via_scan_scratch *scratch, unsigned stamp, partial own) const
    {
        published_sums<T> tiles{scratch->tiles, stamp};
        published_sums<T> groups{scratch->groups, stamp};
        published_sums<T> runs{scratch->runs, stamp};
        unsigned tile = blockIdx.x;
        unsigned group = tile / lanes;
        unsigned run = group / lanes;
        bool ends_group = tile % lanes == lanes - 1 && lane() == 0;
        if (lane() == 0)
            tiles.publish(tile, own);
#if __CUDA_ARCH__ >= 700
        if (gridDim.x > lanes)
            __nanosleep(300); /* looking before the others have published only slows them */
#endif

        partial of_tile{};
        partial of_group{};
        partial before_run = nothing();
        bool has_tile = lane() >= tile % lanes || tiles.read(tile - tile % lanes + lane(), of_tile);
        bool has_group =
            lane() >= group % lanes || groups.read(group - group % lanes + lane(), of_group);
        bool has_run = run == 0 || runs.read(run - 1, before_run);

        partial in_group = gather(tiles, tile, of_tile, has_tile);
        if (ends_group)
            groups.publish(group, join(in_group, own));
        partial in_run = join(gather(groups, group, of_group, has_group), in_group);
        while (!has_run)
            has_run = runs.read(run - 1, before_run);

        if (ends_group && group % lanes == lanes - 1)
            runs.publish(run, join(before_run, join(in_run, own)));
        if (tile == gridDim.x - 1 && lane() == 0)
            scratch->launches = stamp;
        return join(before_run, in_run);
    }

    /* The first warp runs this. It replaces each warp's sum with what comes before that warp, and
     * returns the sum through the tile. Only the first tile uses the initial value or the carry,
     * so the last one may overwrite them. */
    __device__ T run(const via_scan_launch &launch, unsigned launches, T initial,
                     partial *warp_sums) const
    {
        partial own;
        partial in_tile =
            scan_warp<VIA_SCAN_WARPS>(lane() < VIA_SCAN_WARPS ? warp_sums[lane()] : nothing(), own);
        T *carry = reinterpret_cast<T *>(&launch.scratch->carry);
        partial before = nothing();
        if (blockIdx.x == 0)
            before.value = launch.continues ? *carry : initial;
        if (gridDim.x > 1)
            before = join(before, exchange(launch.scratch, launches + 1, join(before, own)));

        if (lane() < VIA_SCAN_WARPS)
            warp_sums[lane()] = join(before, in_tile);
        T through = join(before, own).value;
        __syncwarp();
        if (!launch.ends && blockIdx.x == gridDim.x - 1 && lane() == 0)
            *carry = through;
        return through;
    }

    static __device__ bool writes_total(const via_scan_launch &launch)
    {
        return launch.ends && blockIdx.x == gridDim.x - 1 && lane() == 0;
    }
};

#endif
