/* A strided array of any scalar type, as kernels read it. */
#ifndef VIA_KERNELS_COMMON_GRID_H
#define VIA_KERNELS_COMMON_GRID_H

#include "kernels/common/half.h"
#include "kernels/common/scalar.h"

#include <viaduct/array.h>

typedef struct via_grid {
    const char *memory;
    uint64_t shape[VIA_MAX_DIMENSIONS];
    int64_t strides[VIA_MAX_DIMENSIONS]; /* bytes */
    uint32_t dimensions;                 /* at least 1 */
    via_scalar type;
} via_grid;

VIA_ELEMENT uint64_t via_grid_count(const via_grid *grid)
{
    uint64_t count = 1;
    for (uint32_t axis = 0; axis < grid->dimensions; axis++)
        count *= grid->shape[axis];
    return count;
}

/* `index` counts elements in the order in which they would be packed. */
VIA_ELEMENT const char *via_grid_at(const via_grid *grid, uint64_t index)
{
    int64_t offset = 0;
    for (uint32_t axis = grid->dimensions - 1; axis != 0; axis--) {
        offset += (int64_t)(index % grid->shape[axis]) * grid->strides[axis];
        index /= grid->shape[axis];
    }
    return grid->memory + offset + (int64_t)index * grid->strides[0];
}

/* The same elements in the same order, in as few dimensions as can hold them. */
static inline via_grid via_grid_merged(const via_grid *grid)
{
    via_grid merged = {grid->memory, {1}, {(int64_t)via_scalar_size(grid->type)}, 1, grid->type};
    for (uint32_t axis = 0; axis < grid->dimensions; axis++) {
        uint32_t last = merged.dimensions - 1;
        if (grid->shape[axis] == 1)
            continue;
        if (merged.shape[last] == 1 ||
            merged.strides[last] == grid->strides[axis] * (int64_t)grid->shape[axis])
            merged.shape[last] *= grid->shape[axis];
        else
            merged.shape[last = merged.dimensions++] = grid->shape[axis];
        merged.strides[last] = grid->strides[axis];
    }
    return merged;
}

VIA_ELEMENT double via_read_number(via_scalar type, const char *element)
{
    const void *place = element;
    switch (type) {
    case VIA_SCALAR_I8:
        return *(const int8_t *)place;
    case VIA_SCALAR_U8:
        return *(const uint8_t *)place;
    case VIA_SCALAR_BOOL:
        return *(const uint8_t *)place != 0;
    case VIA_SCALAR_I16:
        return *(const int16_t *)place;
    case VIA_SCALAR_U16:
        return *(const uint16_t *)place;
    case VIA_SCALAR_F16:
        return via_float_of_half(*(const uint16_t *)place);
    case VIA_SCALAR_BF16:
        return via_float_of_bfloat(*(const uint16_t *)place);
    default:
        return via_to_double(type, via_load(type, place, 0));
    }
}

/* Where `value` lies from `low` to `high`, as 0 to 1. Halving first keeps the widest
 * range finite. */
VIA_ELEMENT float via_place_in_range(double value, double low, double high)
{
    double place = (value / 2 - low / 2) / (high / 2 - low / 2);
    return place < 0 ? 0 : (place > 1 ? 1 : (float)place);
}

#endif
