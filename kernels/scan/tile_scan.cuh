/* A single-pass scan. Each block keeps its tile in shared memory, which holds far more than
 * registers would, until it knows the sum of everything before the tile. A general one also
 * converts, runs backwards or along a stride, and starts again at each head. */
#ifndef VIA_KERNELS_SCAN_TILE_SCAN_CUH
#define VIA_KERNELS_SCAN_TILE_SCAN_CUH

#include "kernels/scan/accumulator.cuh"
#include "kernels/scan/look_back.cuh"

template <class Accumulator, unsigned vectors, bool general> struct tile_scan {
    using T = typename Accumulator::type;
    using partial = partial_sum<T>;
    static constexpr unsigned vector_items = sizeof(uint4) / sizeof(T);
    static constexpr unsigned thread_items = vectors * vector_items;
    static constexpr unsigned warp_items = lanes * thread_items;
    static constexpr unsigned loads_at_once = 14;

    struct alignas(uint4) vector {
        T items[vector_items];
    };

    const via_scan_job &job;
    Accumulator combine{job.op};

    __device__ bool is_whole(uint64_t first, unsigned count) const
    {
        return first < job.count && job.count - first >= count && (!general || job.stride == 1);
    }

    /* Calls `visit` with the place in the part, and the index in memory, of each of this lane's
     * items of a whole part. */
    template <class Visit> __device__ void for_whole(uint64_t first, Visit visit) const
    {
        int step = job.reverse ? -int{lanes} : int{lanes};
        auto index =
            static_cast<int64_t>(job.reverse ? job.count - 1 - first - lane() : first + lane());
#pragma unroll loads_at_once
        for (int turn = 0; turn < int{thread_items}; turn++)
            visit(turn * lanes + lane(), index + int64_t{turn} * step);
    }

    __device__ void load_general(uint64_t first, T *part) const
    {
        if (is_whole(first, warp_items))
            return Accumulator::with_reader(job, [&](auto read) {
                for_whole(first, [&](unsigned i, int64_t index) { part[i] = read(index); });
            });

#pragma unroll 1
        for (unsigned i = lane(); i < warp_items; i += lanes) {
            part[i] = combine.identity();
            if (first + i >= job.count)
                continue;
            auto index = static_cast<int64_t>(via_scan_index(&job, first + i));
            Accumulator::with_reader(job, [&](auto read) { part[i] = read(index); });
        }
    }

    __device__ void store_general(uint64_t first, const T *part) const
    {
        if (is_whole(first, warp_items))
            return Accumulator::with_writer(job, [&](auto write) {
                for_whole(first, [&](unsigned i, int64_t index) { write(index, part[i]); });
            });

#pragma unroll 1
        for (unsigned i = lane(); i < warp_items && first + i < job.count; i += lanes) {
            auto index = static_cast<int64_t>(via_scan_index(&job, first + i));
            Accumulator::with_writer(job, [&](auto write) { write(index, part[i]); });
        }
    }

    __device__ void load(uint64_t first, T *part) const
    {
        const T *from = static_cast<const T *>(job.input) + first;
        if (is_whole(first, warp_items) &&
            (!general || (job.input_type == job.type && !job.reverse))) {
            start_load<vectors>(part, from);
        } else if constexpr (general) {
            load_general(first, part);
        } else {
#pragma unroll 6
            for (unsigned i = lane(); i < warp_items; i += lanes) {
                if (first + i < job.count)
                    __pipeline_memcpy_async(part + i, from + i, sizeof(T));
                else
                    part[i] = combine.identity();
            }
        }
    }

    __device__ void store(uint64_t first, const T *part) const
    {
        T *to = static_cast<T *>(job.output) + first;
        if (is_whole(first, warp_items) && is_aligned(to) &&
            (!general || (job.output_type == job.type && !job.reverse)))
            return store_vectors<vectors>(reinterpret_cast<uint4 *>(to),
                                          reinterpret_cast<const uint4 *>(part));

        __syncwarp();
        if constexpr (general) {
            store_general(first, part);
        } else {
#pragma unroll 6
            for (unsigned i = lane(); i < warp_items; i += lanes) {
                if (first + i < job.count)
                    to[i] = part[i];
            }
        }
    }

    /* A bit for each of this thread's items. The warp reads a whole part's flags together, and
     * each lane keeps 32 of them. */
    __device__ unsigned find_heads(uint64_t first) const
    {
        unsigned own = lane() * thread_items;
        if (!job.heads || first == 0 || !is_whole(first, warp_items))
            return via_scan_heads(&job, first + own, thread_items);

        const uint8_t *flags = job.heads + job.reverse;
        unsigned word_start = lane() * lanes;
        unsigned word = 0;
        if (job.reverse || !is_aligned(flags))
            for_whole(first, [&](unsigned i, int64_t index) {
                unsigned votes = __ballot_sync(every_lane, flags[index] != 0);
                word = i / lanes == lane() ? votes : word;
            });
        else if (lane() < thread_items)
            word = read_aligned_flags(flags + first + word_start);
        unsigned low = __shfl_sync(every_lane, word, own / lanes);
        unsigned high = __shfl_sync(every_lane, word, own / lanes + 1);
        return __funnelshift_r(low, high, own % lanes) & ~(~0ULL << thread_items);
    }

    /* Scans a thread's own items in place, onto `before`, or with `writes` off only sums them. */
    template <bool writes>
    __device__ T scan_thread(vector *own, unsigned heads, T initial, T before) const
    {
        T sum = combine.identity();
#pragma unroll
        for (unsigned turn = 0; turn < vectors; turn++) {
            vector some = own[turn];
#pragma unroll
            for (unsigned i = 0; i < vector_items; i++) {
                if (general && (heads >> (turn * vector_items + i) & 1)) {
                    before = combine.identity();
                    sum = initial;
                }
                T through = combine(sum, some.items[i]);
                some.items[i] = combine(before, job.exclusive ? sum : through);
                sum = through;
            }
            if (writes)
                own[turn] = some;
        }
        return sum;
    }

    __device__ void run() const
    {
        __shared__ vector tile[VIA_SCAN_THREADS * vectors];
        __shared__ partial warp_sums[VIA_SCAN_WARPS];
        look_back<Accumulator, general> sums{combine};
        T initial = Accumulator::initial(job);

        unsigned launches = count_launches(job.launch);
        unsigned warp = threadIdx.x / lanes;
        uint64_t first =
            job.launch.first + (uint64_t{blockIdx.x} * VIA_SCAN_WARPS + warp) * warp_items;
        T *part = reinterpret_cast<T *>(tile) + warp * warp_items;
        vector *own = tile + threadIdx.x * vectors;
        load(first, part);
        unsigned heads = 0;
        if constexpr (general)
            heads = find_heads(first);
        finish_load();

        partial total;
        partial in_warp =
            sums.scan_warp({scan_thread<false>(own, heads, initial, T{}), heads != 0}, total);
        if (lane() == 0)
            warp_sums[warp] = total;
        __syncthreads();

        if (warp == 0) {
            T through = sums.run(job.launch, launches, initial, warp_sums);
            if (job.total && sums.writes_total(job.launch))
                *static_cast<T *>(job.total) = through;
        }
        __syncthreads();

        scan_thread<true>(own, heads, initial, sums.join(warp_sums[warp], in_warp).value);
        store(first, part);
    }
};

#endif
