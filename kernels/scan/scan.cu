/* A single-pass scan with decoupled look-back. Each block keeps its tile in shared memory, which
 * holds far more than registers would, until it knows the sum of everything before the tile.
 *
 * 32 tiles are a group, and 32 groups a run. The sum is always formed in the same order: the
 * earlier runs, the earlier groups of this run, and the earlier tiles of this group. So float
 * results are reproducible, and no tile waits on a long chain of others. */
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

/* Every lane calls this. From Hopper on, one bulk copy replaces the warp's stores. */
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

/* A block does not know its tile until it has taken a ticket. Blocks start nearly in order, though,
 * so some block will soon need the tile whose index is this block's. */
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

/* The sums that tiles, groups or runs publish. One is valid once it has this launch's stamp. */
template <class T> struct published_sums {
    static constexpr size_t halves = sizeof(T) / 4;
    volatile unsigned long long *words;
    unsigned stamp;

    __device__ void publish(unsigned index, T value) const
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
        bool ready = true;
        for (size_t half = 0; half < halves; half++) {
            unsigned long long word = words[index * halves + half];
            parts[half] = static_cast<unsigned>(word);
            ready &= word >> 32 == stamp;
        }
        memcpy(&value, parts, sizeof value);
        return ready;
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

    /* Waits for the sums before `index` among its 32, one for each lane, and combines them. */
    static __device__ T gather(published_sums<T> level, unsigned index, T value, bool ready)
    {
        while (!ready)
            ready = level.read(index - index % lanes + lane(), value);
        T total;
        scan_warp(lane() < index % lanes ? value : identity_of(op), total);
        return total;
    }

    /* The first warp runs this. The last tile of a group or run also publishes the sum of that
     * group or run. */
    static __device__ T look_back(const via_scan_job &job, unsigned tile, unsigned stamp, T own)
    {
        published_sums<T> tiles{job.scratch->tiles, stamp};
        published_sums<T> groups{job.scratch->groups, stamp};
        published_sums<T> runs{job.scratch->runs, stamp};
        unsigned group = tile / lanes;
        unsigned run = group / lanes;
        bool ends_group = tile % lanes == lanes - 1 && lane() == 0;
        if (lane() == 0)
            tiles.publish(tile, own);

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
        if (ends_group)
            groups.publish(group, combine(in_group, own));
        T in_run = combine(gather(groups, group, of_group, has_group), in_group);
        while (!has_run)
            has_run = runs.read(run - 1, before_run);

        T through = combine(before_run, combine(in_run, own));
        if (ends_group && group % lanes == lanes - 1)
            runs.publish(run, through);
        if (tile == gridDim.x - 1 && lane() == 0)
            memcpy(&job.scratch->carries[(job.launch + 1) % 2], &through, sizeof through);
        return combine(before_run, in_run);
    }

    static __device__ bool is_whole_and_aligned(const T *memory, uint64_t left)
    {
        return left >= warp_items && reinterpret_cast<uintptr_t>(memory) % sizeof(vector<T>) == 0;
    }

    static __device__ void load(const T *from, uint64_t left, vector<T> *part)
    {
        if (is_whole_and_aligned(from, left)) {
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
        if (is_whole_and_aligned(to, left)) {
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

    /* Blocks get tiles in the order in which they start, so none waits for one that is not running.
     * A ticket is the launch's stamp, then the tile. The last block advances the stamp. */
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
