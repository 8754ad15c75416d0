/* How a warp moves its part of a tile between global and shared memory. Every lane calls these. */
#ifndef VIA_KERNELS_SCAN_WARP_COPY_CUH
#define VIA_KERNELS_SCAN_WARP_COPY_CUH

#include "kernels/scan/scan_job.h"

#include <cuda_pipeline_primitives.h>

constexpr unsigned lanes = 32;
constexpr unsigned every_lane = ~0U;

static __device__ inline unsigned lane()
{
    return threadIdx.x % lanes;
}

static __device__ inline bool is_aligned(const void *memory)
{
    return reinterpret_cast<uintptr_t>(memory) % sizeof(uint4) == 0;
}

template <unsigned turns, class T> __device__ void start_copies(T *part, const T *from)
{
#pragma unroll
    for (unsigned turn = 0; turn < turns; turn++)
        __pipeline_memcpy_async(part + turn * lanes + lane(), from + turn * lanes + lane(),
                                sizeof(T));
}

/* Starts to load so many vectors for each lane. */
template <unsigned vectors, class T> __device__ void start_load(T *part, const T *from)
{
    if (is_aligned(from))
        start_copies<vectors>(reinterpret_cast<uint4 *>(part),
                              reinterpret_cast<const uint4 *>(from));
    else
        start_copies<vectors * sizeof(uint4) / sizeof(T)>(part, from);
}

static __device__ inline void finish_load()
{
    __pipeline_commit();
    __pipeline_wait_prior(0);
    __syncwarp();
}

/* The multiplication moves the four bytes' top bits next to each other. */
static __device__ inline unsigned bits_of_bytes(unsigned bytes)
{
    unsigned tops = (bytes | ((bytes & 0x7f7f7f7fU) + 0x7f7f7f7fU)) & 0x80808080U;
    return tops * 0x00204081U >> 28;
}

/* A bit for each of 32 flags, which are aligned. */
static __device__ inline unsigned read_aligned_flags(const uint8_t *flags)
{
    unsigned bits = 0;
    for (unsigned half = 0; half < 2; half++) {
        uint4 some = reinterpret_cast<const uint4 *>(flags)[half];
        bits |= (bits_of_bytes(some.x) | bits_of_bytes(some.y) << 4 | bits_of_bytes(some.z) << 8 |
                 bits_of_bytes(some.w) << 12)
                << 16 * half;
    }
    return bits;
}

/* From Hopper on, one bulk copy replaces the warp's stores. */
template <unsigned vectors> __device__ void store_vectors(uint4 *to, const uint4 *part)
{
#if __CUDA_ARCH__ >= 900
    asm volatile("fence.proxy.async.shared::cta;" ::: "memory");
    __syncwarp();
    if (lane() == 0)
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
        to[turn * lanes + lane()] = part[turn * lanes + lane()];
#endif
}

#endif
