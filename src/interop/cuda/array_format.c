#include "interop/cuda/array_format.h"

#include "base/common.h"

#define LEAST_TILE_ROWS 8
#define MOST_TILE_ROWS 128

#define BLOCKS(ours, array, view)                                                                  \
    [VIA_FORMAT_##ours] = {CU_AD_FORMAT_##array, CU_RES_VIEW_FORMAT_##view}

static const struct {
    CUarray_format array;
    CUresourceViewFormat view;
} block_formats[VIA_FORMAT_END] = {
    BLOCKS(BC1_UNORM, BC1_UNORM, UNSIGNED_BC1),    BLOCKS(BC1_SRGB, BC1_UNORM_SRGB, UNSIGNED_BC1),
    BLOCKS(BC2_UNORM, BC2_UNORM, UNSIGNED_BC2),    BLOCKS(BC2_SRGB, BC2_UNORM_SRGB, UNSIGNED_BC2),
    BLOCKS(BC3_UNORM, BC3_UNORM, UNSIGNED_BC3),    BLOCKS(BC3_SRGB, BC3_UNORM_SRGB, UNSIGNED_BC3),
    BLOCKS(BC4_UNORM, BC4_UNORM, UNSIGNED_BC4),    BLOCKS(BC4_SNORM, BC4_SNORM, SIGNED_BC4),
    BLOCKS(BC5_UNORM, BC5_UNORM, UNSIGNED_BC5),    BLOCKS(BC5_SNORM, BC5_SNORM, SIGNED_BC5),
    BLOCKS(BC6H_UFLOAT, BC6H_UF16, UNSIGNED_BC6H), BLOCKS(BC6H_FLOAT, BC6H_SF16, SIGNED_BC6H),
    BLOCKS(BC7_UNORM, BC7_UNORM, UNSIGNED_BC7),    BLOCKS(BC7_SRGB, BC7_UNORM_SRGB, UNSIGNED_BC7),
};

static CUarray_format plain_format(const via_format_info *format)
{
    uint32_t bytes = format->texel_size / format->channels;
    if (format->type == VIA_CHANNEL_FLOAT || format->type == VIA_CHANNEL_DEPTH)
        return bytes == 2 ? CU_AD_FORMAT_HALF : CU_AD_FORMAT_FLOAT;

    bool is_signed = format->type == VIA_CHANNEL_SINT || format->type == VIA_CHANNEL_SNORM;
    if (bytes == 1)
        return is_signed ? CU_AD_FORMAT_SIGNED_INT8 : CU_AD_FORMAT_UNSIGNED_INT8;
    if (bytes == 2)
        return is_signed ? CU_AD_FORMAT_SIGNED_INT16 : CU_AD_FORMAT_UNSIGNED_INT16;
    return is_signed ? CU_AD_FORMAT_SIGNED_INT32 : CU_AD_FORMAT_UNSIGNED_INT32;
}

/* Graphics gives a compressed image, unless 3D, the lowest tile that holds its rows of blocks. A
 * plain array takes the next lower one if it would fill at most two thirds of that. */
static bool is_tiled_as_plain(const via_resource_info *info, uint32_t rows)
{
    uint32_t tile = LEAST_TILE_ROWS;
    while (tile < rows && tile < MOST_TILE_ROWS)
        tile *= 2;
    return info->shape == VIA_SHAPE_3D || tile == LEAST_TILE_ROWS || 3 * rows > 2 * tile;
}

/* A plain array halves its elements at each level, but a compressed image halves its texels and
 * then rounds up to whole blocks. */
static bool fits_plain_array(const via_resource_info *info, uint32_t levels)
{
    if (!via_format_is(info->format, VIA_LAYOUT_COMPRESSED))
        return true;

    via_level first = via_level_of(info, 0);
    for (uint32_t index = 1; index < levels; index++) {
        via_level level = via_level_of(info, index);
        if (VIA_MAX(first.width, first.height) >> index == 0 ||
            level.width != VIA_MAX(first.width >> index, 1) ||
            level.height != VIA_MAX(first.height >> index, 1))
            return false;
    }
    return is_tiled_as_plain(info, first.height);
}

CUDA_ARRAY3D_DESCRIPTOR via_cuda_array_desc(const via_resource_info *info, uint32_t levels)
{
    via_level first = via_level_of(info, 0);
    const via_format_info *element = via_format_get_info(first.element);
    CUDA_ARRAY3D_DESCRIPTOR desc = {
        .Width = first.width,
        .Height = first.height,
        .Depth = info->shape == VIA_SHAPE_2D ? 0 : info->depth,
        .Format = plain_format(element),
        .NumChannels = element->channels,
        .Flags = (info->shape == VIA_SHAPE_ARRAY ? CUDA_ARRAY3D_LAYERED : 0U) |
                 (info->shape == VIA_SHAPE_CUBE ? CUDA_ARRAY3D_CUBEMAP : 0U),
    };
    if (fits_plain_array(info, levels)) {
        desc.Flags |= CUDA_ARRAY3D_SURFACE_LDST;
        return desc;
    }

    desc.Width = info->width;
    desc.Height = info->height;
    desc.Format = block_formats[info->format].array;
    desc.NumChannels = via_format_get_info(info->format)->channels;
    return desc;
}

bool via_cuda_array_is_compressed(const CUDA_ARRAY3D_DESCRIPTOR *array)
{
    return array->Format >= CU_AD_FORMAT_BC1_UNORM && array->Format <= CU_AD_FORMAT_BC7_UNORM_SRGB;
}

CUresourceViewFormat via_cuda_block_view(via_format format)
{
    return block_formats[format].view;
}

/* 0 for a format that has no channels of a plain type. */
static uint32_t channel_size(CUarray_format format)
{
    if (format == CU_AD_FORMAT_UNSIGNED_INT8 || format == CU_AD_FORMAT_SIGNED_INT8)
        return sizeof(uint8_t);
    if (format == CU_AD_FORMAT_UNSIGNED_INT16 || format == CU_AD_FORMAT_SIGNED_INT16 ||
        format == CU_AD_FORMAT_HALF)
        return sizeof(uint16_t);
    bool wide = format == CU_AD_FORMAT_UNSIGNED_INT32 || format == CU_AD_FORMAT_SIGNED_INT32 ||
                format == CU_AD_FORMAT_FLOAT;
    return wide ? sizeof(uint32_t) : 0;
}

via_status via_cuda_check_elements(const CUDA_ARRAY3D_DESCRIPTOR *array, via_format format)
{
    uint32_t found = channel_size(array->Format) * array->NumChannels;
    uint32_t expected = via_format_get_info(format)->texel_size;
    if (found == 0 || found == expected)
        return VIA_OK;
    return VIA_FAIL(VIA_ERROR_UNSUPPORTED_FORMAT,
                    "its array has %u channels of CUarray_format %#x, not texels of %u bytes",
                    array->NumChannels, (unsigned)array->Format, expected);
}
