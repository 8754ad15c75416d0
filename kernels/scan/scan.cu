/* A scan in one pass. A tile waits in shared memory, which lets a multiprocessor keep far more
 * bytes in flight than registers would, until it has the sum of all before it. That sum is always
 * formed from the same parts in the same order: the runs before its run, the groups before it in
 * its run, and the tiles before it in its group. So floats repeat, and no tile waits on a long
 * chain. */
#include "kernels/scan/scan_job.h"

#include <cuda_pipeline_primitives.h>

namespace
{

constexpr unsigned lanes = 32;
constexpr unsigned every_lane = ~0U;
constexpr unsigned warps = VIA_SCAN_THREADS / lanes;
constexpr unsigned vectors = VIA_SCAN_VECTORS;

template <class T> struct alignas(16) vector {
    static constexpr unsigned size = 16 / sizeof(T);
    T items[size];
};

/* Every lane calls this. On Hopper the copy engine frees the warp from its stores. */
__device__ void store_vectors(uint4 *to, const uint4 *part, unsigned lane)
{
#if __CUDA_ARCH__ >= 900
    asm volatile("fence.proxy.async.shared::cta;" ::: "memory");
    __syncwarp();
    if (lane == 0)
        asm volatile("cp.async.bulk.global.shared::cta.bulk_group [%0], [%1], %2;"
                     "cp.async.bulk.commit_group;"
                     "cp.async.bulk.wait_group.read 0;" ::"l"(to),
                     "r"(static_cast<unsigned>(__cvta_generic_to_shared(part))),
                     "n"(sizeof *part * lanes * vectors)
                     : "memory");
#else
    __syncwarp();
#pragma unroll
    for (unsigned turn = 0; turn < vectors; turn++)
        to[turn * lanes + lane] = part[turn * lanes + lane];
#endif
}

/* A block cannot load before it has its ticket. Blocks start nearly in order, though, so the tile
 * of its own number is wanted soon by someone. */
__device__ void prefetch_tile([[maybe_unused]] const void *input, [[maybe_unused]] uint64_t size)
{
#if __CUDA_ARCH__ >= 900
    uint64_t offset = blockIdx.x * VIA_SCAN_TILE_BYTES;
    auto address = reinterpret_cast<uintptr_t>(input) + offset;
    if (offset + VIA_SCAN_TILE_BYTES <= size && address % sizeof(uint4) == 0)
        asm volatile("cp.async.bulk.prefetch.L2.global [%0], %1;" ::"l"(address),
                     "n"(VIA_SCAN_TILE_BYTES)
                     : "memory");
#endif
}

/* Where published values of one level are. */
template <class T> struct board {
    static constexpr size_t halves = sizeof(T) / 4;
    volatile unsigned long long *words;
    unsigned stamp;

    __device__ void post(unsigned index, T value) const
    {
        unsigned parts[halves];
        memcpy(parts, &value, sizeof value);
        for (size_t half = 0; half < halves; half++)
            words[index * halves + half] =
                static_cast<unsigned long long>(stamp) << 32 | parts[half];
    }

    __device__ bool read(unsigned index, T &value) const
    {
        unsigned parts[halves];
        bool posted = true;
        for (size_t half = 0; half < halves; half++) {
            unsigned long long word = words[index * halves + half];
            parts[half] = static_cast<unsigned>(word);
            posted &= word >> 32 == stamp;
        }
        memcpy(&value, parts, sizeof value);
        return posted;
    }
};

template <class T, via_scan_op op, T (*combine_as)(via_scan_op, T, T),
          T (*identity_of)(via_scan_op)>
struct scanner {
    static constexpr unsigned warp_items = lanes * vectors * vector<T>::size;
    static constexpr unsigned tile_items = warps * warp_items;

    static __device__ T combine(T a, T b)
    {
        return combine_as(op, a, b);
    }

    static __device__ unsigned lane()
    {
        return threadIdx.x % lanes;
    }

    /* Gives the combination of the lanes before this one, and that of all. */
    static __device__ T scan_warp(T value, T &total)
    {
#pragma unroll
        for (unsigned distance = 1; distance < lanes; distance *= 2) {
            T before = __shfl_up_sync(every_lane, value, distance);
            value = lane() >= distance ? combine(before, value) : value;
        }
        total = __shfl_sync(every_lane, value, lanes - 1);
        value = __shfl_up_sync(every_lane, value, 1);
        return lane() == 0 ? identity_of(op) : value;
    }

    /* Of the posts before `index` among its 32, once they are all there. */
    static __device__ T gather(board<T> level, unsigned index, T value, bool posted)
    {
        while (!posted)
            posted = level.read(index - index % lanes + lane(), value);
        T total;
        scan_warp(lane() < index % lanes ? value : identity_of(op), total);
        return total;
    }

    /* The first warp runs this. The last tile of a group or run posts that one's sum as well. */
    static __device__ T look_back(const via_scan_job &job, unsigned tile, unsigned stamp, T own)
    {
        board<T> tiles{job.scratch->tiles, stamp};
        board<T> groups{job.scratch->groups, stamp};
        board<T> runs{job.scratch->runs, stamp};
        unsigned group = tile / lanes;
        unsigned run = group / lanes;
        bool posts_group = tile % lanes == lanes - 1 && lane() == 0;
        if (lane() == 0)
            tiles.post(tile, own);

        T of_tile{};
        T of_group{};
        T before_run;
        memcpy(&before_run, job.launch == 0 ? &job.initial : &job.scratch->carries[job.launch % 2],
               sizeof(T));
        bool has_tile = lane() >= tile % lanes || tiles.read(tile - tile % lanes + lane(), of_tile);
        bool has_group =
            lane() >= group % lanes || groups.read(group - group % lanes + lane(), of_group);
        bool has_run = run == 0 || runs.read(run - 1, before_run);

        T in_group = gather(tiles, tile, of_tile, has_tile);
        if (posts_group)
            groups.post(group, combine(in_group, own));
        T in_run = combine(gather(groups, group, of_group, has_group), in_group);
        while (!has_run)
            has_run = runs.read(run - 1, before_run);

        T through = combine(before_run, combine(in_run, own));
        if (posts_group && group % lanes == lanes - 1)
            runs.post(run, through);
        if (tile == gridDim.x - 1 && lane() == 0)
            memcpy(&job.scratch->carries[(job.launch + 1) % 2], &through, sizeof through);
        return combine(before_run, in_run);
    }

    static __device__ bool is_plain(const T *memory, uint64_t left)
    {
        return left >= warp_items && reinterpret_cast<uintptr_t>(memory) % sizeof(vector<T>) == 0;
    }

    static __device__ void load(const T *from, uint64_t left, vector<T> *part)
    {
        if (is_plain(from, left)) {
#pragma unroll
            for (unsigned i = lane(); i < lanes * vectors; i += lanes)
                __pipeline_memcpy_async(part + i, reinterpret_cast<const vector<T> *>(from) + i,
                                        sizeof *part);
        } else {
            T *items = reinterpret_cast<T *>(part);
            for (unsigned i = lane(); i < warp_items; i += lanes) {
                if (i < left)
                    __pipeline_memcpy_async(items + i, from + i, sizeof(T));
                else
                    items[i] = identity_of(op);
            }
        }
        __pipeline_commit();
        __pipeline_wait_prior(0);
        __syncwarp();
    }

    static __device__ void store(T *to, uint64_t left, const vector<T> *part)
    {
        if (is_plain(to, left)) {
            store_vectors(reinterpret_cast<uint4 *>(to), reinterpret_cast<const uint4 *>(part),
                          lane());
            return;
        }

        __syncwarp();
        for (unsigned i = lane(); i < warp_items && i < left; i += lanes)
            to[i] = reinterpret_cast<const T *>(part)[i];
    }

    /* Scans a thread's own items in place, onto `before`, or with `writes` off only sums them. */
    template <bool writes> static __device__ T scan_thread(vector<T> *own, T before, bool exclusive)
    {
        T sum = identity_of(op);
#pragma unroll
        for (unsigned turn = 0; turn < vectors; turn++) {
            vector<T> some = own[turn];
#pragma unroll
            for (T &item : some.items) {
                T through = combine(sum, item);
                item = combine(before, exclusive ? sum : through);
                sum = through;
            }
            if (writes)
                own[turn] = some;
        }
        return sum;
    }

    /* Tiles are dealt in the order in which blocks start, so none waits for one that is not
     * running. The last ticket also begins the next launch. */
    static __device__ unsigned long long take_ticket(via_scan_scratch *scratch)
    {
        unsigned long long ticket = atomicAdd(&scratch->tickets, 1) + (1ULL << 32);
        if (static_cast<unsigned>(ticket) == gridDim.x - 1)
            scratch->tickets = ticket >> 32 << 32;
        return ticket;
    }

    static __device__ void run(const via_scan_job &job)
    {
        __shared__ vector<T> tile[warps * lanes * vectors];
        __shared__ T warp_sums[warps];
        __shared__ unsigned long long ticket;
        if (threadIdx.x == lanes)
            prefetch_tile(job.input, job.count * sizeof(T));
        if (threadIdx.x == 0)
            ticket = take_ticket(job.scratch);
        __syncthreads();

        unsigned warp = threadIdx.x / lanes;
        auto index = static_cast<unsigned>(ticket);
        uint64_t first = uint64_t{index} * tile_items + uint64_t{warp} * warp_items;
        uint64_t left = first < job.count ? job.count - first : 0;
        vector<T> *part = tile + size_t{warp} * lanes * vectors;
        vector<T> *own = tile + size_t{threadIdx.x} * vectors;
        load(static_cast<const T *>(job.input) + first, left, part);

        T total;
        T in_warp = scan_warp(scan_thread<false>(own, T{}, false), total);
        if (lane() == 0)
            warp_sums[warp] = total;
        __syncthreads();

        if (warp == 0) {
            T in_tile = scan_warp(lane() < warps ? warp_sums[lane()] : identity_of(op), total);
            T before = look_back(job, index, static_cast<unsigned>(ticket >> 32), total);
            if (lane() < warps)
                warp_sums[lane()] = combine(before, in_tile);
        }
        __syncthreads();

        scan_thread<true>(own, combine(warp_sums[warp], in_warp), job.exclusive);
        store(static_cast<T *>(job.output) + first, left, part);
    }
};

} // namespace

#if __CUDA_ARCH__ >= 900 && __CUDA_ARCH__ < 1100
#define RESIDENT VIA_SCAN_RESIDENT
#else
#define RESIDENT 1
#endif

#define KERNEL(name, type, op)                                                                     \
    extern "C" __global__ void __launch_bounds__(VIA_SCAN_THREADS, RESIDENT)                       \
        via_scan_##name##_##op(const __grid_constant__ via_scan_job job)                           \
    {                                                                                              \
        scanner<type, VIA_SCAN_##op, via_combine_##name, via_identity_##name>::run(job);           \
    }
#define KERNELS(name, type, wrapping, lowest, highest)                                             \
    KERNEL(name, type, SUM) KERNEL(name, type, MIN) KERNEL(name, type, MAX)

VIA_SCALARS(KERNELS)
