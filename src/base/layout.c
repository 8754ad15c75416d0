#include "base/layout.h"

#include "base/common.h"

#define LEVEL_ALIGNMENT 16 /* the largest texel */

via_level via_level_of(const via_resource_info *info, uint32_t level)
{
    if (info->shape == VIA_SHAPE_BUFFER)
        return (via_level){.row_size = info->size, .size = info->size};

    via_level found = {0};
    for (uint32_t i = 0; i <= level; i++) {
        found.offset += (found.size + LEVEL_ALIGNMENT - 1) / LEVEL_ALIGNMENT * LEVEL_ALIGNMENT;
        found.width = VIA_MAX(info->width >> i, 1);
        found.height = VIA_MAX(info->height >> i, 1);
        found.depth = info->shape == VIA_SHAPE_3D ? VIA_MAX(info->depth >> i, 1) : info->depth;
        found.row_size = (size_t)found.width * via_format_get_info(info->format)->texel_size;
        found.size = found.row_size * found.height * found.depth;
    }
    return found;
}

size_t via_packed_size(const via_resource_info *info)
{
    via_level last = via_level_of(info, info->levels - 1);
    return last.offset + last.size;
}

uint32_t via_exported_levels(const via_resource_info *info)
{
    uint32_t levels = info->levels;
    while (levels > 1 && via_layer_count(info) > 1 &&
           VIA_MAX(info->width, info->height) >> levels != 0)
        levels++;
    return levels;
}
