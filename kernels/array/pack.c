#include "kernels/array/pack.h"

#include "generated/pack_fatbin.h"
#include "kernels/common/cuda_launch.h"

#define FEWEST_IN_PARALLEL 65536
#define ITEMS_PER_BLOCK (4 * VIA_BLOCK_SIZE)
#define MOST_BLOCKS ((uint64_t)1 << 20)

static void pack_part(const via_pack_part *part)
{
    if (part->count != 0 && via_pack_is_a_copy(part)) {
        memcpy(part->to, part->from.memory, part->count * via_scalar_size(part->type));
        return;
    }
#pragma omp parallel for if (part->count >= FEWEST_IN_PARALLEL)
    for (uint64_t i = 0; i < part->count; i++)
        via_pack_element(part, i);
}

static void run_on_cpu(const void *arguments)
{
    const via_pack_job *job = arguments;
    for (size_t i = 0; i < VIA_PACK_PARTS; i++)
        pack_part(&job->parts[i]);
}

static via_cuda_library library = {.fatbin = pack_fatbin};
static via_cuda_function parts = {&library, "via_pack_parts", NULL};

static via_status run_on_cuda(const void *arguments, via_stream stream)
{
    const via_pack_job *job = arguments;
    uint64_t items = 1; /* the vectors and single elements of the larger part */
    for (const via_pack_part *part = job->parts; part < job->parts + VIA_PACK_PARTS; part++) {
        uint64_t moved = via_pack_count_in_vectors(part);
        uint64_t vectors = moved * via_scalar_size(part->type) / VIA_PACK_VECTOR_SIZE;
        items = VIA_MAX(items, vectors + part->count - moved);
    }

    items = VIA_MIN(items, MOST_BLOCKS * (uint64_t)ITEMS_PER_BLOCK);
    via_cuda_shape shape = via_cuda_blocks(via_blocks_for(items, ITEMS_PER_BLOCK), VIA_BLOCK_SIZE);
    shape.grid[1] = job->parts[1].count != 0 ? 2 : 1;
    return VIA_CUDA_LAUNCH(&parts, shape, stream, job);
}

const via_kernel via_pack_kernel = {"packing an array", run_on_cpu, run_on_cuda};
