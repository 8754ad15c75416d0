#include "kernels/array/pack.h"

extern "C" __global__ void via_pack_parts(const __grid_constant__ via_pack_job job)
{
    const via_pack_part &part = job.parts[blockIdx.y];
    uint64_t first = uint64_t{blockIdx.x} * VIA_BLOCK_SIZE + threadIdx.x;
    uint64_t step = uint64_t{gridDim.x} * VIA_BLOCK_SIZE;
    uint64_t moved = via_pack_count_in_vectors(&part);
    uint64_t vectors = moved * via_scalar_size(part.type) / sizeof(uint4);

    const auto *from = reinterpret_cast<const uint4 *>(part.from.memory);
    for (uint64_t i = first; i < vectors; i += step)
        static_cast<uint4 *>(part.to)[i] = from[i];
    for (uint64_t i = moved + first; i < part.count; i += step)
        via_pack_element(&part, i);
}
