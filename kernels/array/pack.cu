#include "kernels/array/pack.h"

#include "kernels/common/launch.cuh"

#include <algorithm>

namespace
{

constexpr unsigned block_size = 256;
constexpr unsigned items_per_thread = 4;
constexpr uint64_t most_blocks = 1 << 20;

/* The elements that can be moved sixteen bytes at a time. */
__host__ __device__ uint64_t count_in_vectors(const via_pack_part &part)
{
    uintptr_t addresses =
        reinterpret_cast<uintptr_t>(part.from.memory) | reinterpret_cast<uintptr_t>(part.to);
    uint64_t per_vector = sizeof(uint4) / via_scalar_size(part.type);
    return via_pack_is_a_copy(&part) && addresses % sizeof(uint4) == 0
               ? part.count & ~(per_vector - 1)
               : 0;
}

__global__ void pack(const __grid_constant__ via_pack_job job)
{
    const via_pack_part &part = job.parts[blockIdx.y];
    uint64_t first = uint64_t{blockIdx.x} * block_size + threadIdx.x;
    uint64_t step = uint64_t{gridDim.x} * block_size;
    uint64_t moved = count_in_vectors(part);
    uint64_t vectors = moved * via_scalar_size(part.type) / sizeof(uint4);

    const auto *from = reinterpret_cast<const uint4 *>(part.from.memory);
    for (uint64_t i = first; i < vectors; i += step)
        static_cast<uint4 *>(part.to)[i] = from[i];
    for (uint64_t i = moved + first; i < part.count; i += step)
        via_pack_element(&part, i);
}

} // namespace

via_status via_pack_cuda(const via_pack_job *job, via_stream stream)
{
    uint64_t items = 1;
    for (const via_pack_part &part : job->parts) {
        uint64_t moved = count_in_vectors(part);
        items = std::max(items,
                         moved * via_scalar_size(part.type) / sizeof(uint4) + part.count - moved);
    }

    constexpr unsigned per_block = block_size * items_per_thread;
    dim3 blocks(via_blocks_for(std::min(items, most_blocks * per_block), per_block),
                job->parts[1].count != 0 ? 2 : 1);
    pack<<<blocks, block_size, 0, static_cast<cudaStream_t>(stream)>>>(*job);
    return via_check_launches("the packing of an array");
}
