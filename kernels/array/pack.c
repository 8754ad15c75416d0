#include "kernels/array/pack.h"

#define FEWEST_IN_PARALLEL 65536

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

void via_pack_cpu(const void *arguments)
{
    const via_pack_job *job = arguments;
    for (size_t i = 0; i < VIA_PACK_PARTS; i++)
        pack_part(&job->parts[i]);
}
