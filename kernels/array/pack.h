/* Packs strided arrays, and converts their elements. */
#ifndef VIA_KERNELS_ARRAY_PACK_H
#define VIA_KERNELS_ARRAY_PACK_H

#include "kernels/common/grid.h"
#include "kernels/common/kernel.h"

#define VIA_PACK_PARTS 2
#define VIA_PACK_VECTOR_SIZE 16 /* bytes that a CUDA thread copies at once */

typedef struct via_pack_part {
    via_grid from; /* from via_grid_merged */
    void *to;
    uint64_t count; /* may be 0 */
    via_scalar type;
} via_pack_part;

typedef struct via_pack_job {
    via_pack_part parts[VIA_PACK_PARTS];
} via_pack_job;

extern const via_kernel via_pack_kernel;

static inline via_pack_part via_pack_part_of(const via_grid *from, via_scalar type, void *to)
{
    via_pack_part part = {via_grid_merged(from), to, via_grid_count(from), type};
    return part;
}

VIA_ELEMENT bool via_pack_is_a_copy(const via_pack_part *part)
{
    return part->type == part->from.type && part->from.dimensions == 1 &&
           part->from.strides[0] == (int64_t)via_scalar_size(part->type);
}

/* How many of the first elements can be copied in whole vectors. */
VIA_ELEMENT uint64_t via_pack_count_in_vectors(const via_pack_part *part)
{
    uintptr_t addresses = (uintptr_t)part->from.memory | (uintptr_t)part->to;
    uint64_t per_vector = VIA_PACK_VECTOR_SIZE / via_scalar_size(part->type);
    return via_pack_is_a_copy(part) && addresses % VIA_PACK_VECTOR_SIZE == 0
               ? part->count & ~(per_vector - 1)
               : 0;
}

VIA_ELEMENT void via_pack_element(const via_pack_part *part, uint64_t index)
{
    const char *element = via_grid_at(&part->from, index);
    const void *from = element;
    size_t size = via_scalar_size(part->type);

    if (part->type == part->from.type && size == sizeof(uint8_t))
        ((uint8_t *)part->to)[index] = *(const uint8_t *)from;
    else if (part->type == part->from.type && size == sizeof(uint16_t))
        ((uint16_t *)part->to)[index] = *(const uint16_t *)from;
    else if (part->type == part->from.type)
        via_store(part->type, part->to, index, via_load(part->type, from, 0));
    else if (part->type == VIA_SCALAR_F32)
        ((float *)part->to)[index] = (float)via_read_number(part->from.type, element);
    else if (part->type == VIA_SCALAR_F64)
        ((double *)part->to)[index] = via_read_number(part->from.type, element);
    else
        ((int64_t *)part->to)[index] = (int64_t)via_read_number(part->from.type, element);
}

#endif
