/* Image formats, and how alike they are. */
#ifndef VIA_BASE_FORMAT_H
#define VIA_BASE_FORMAT_H

#include <viaduct/image.h>

#define VIA_FORMAT_END (VIA_FORMAT_BC7_SRGB + 1)
#define VIA_BLOCK_SIDE 4U /* texels, in a compressed format */
#define VIA_PLANES 2U     /* of a planar format */

/* These accept VIA_FORMAT_NONE, which a buffer has. */
static inline bool via_format_is(via_format format, via_texel_layout layout)
{
    const via_format_info *info = via_format_get_info(format);
    return info && info->layout == layout;
}

static inline bool via_format_is_depth(via_format format)
{
    const via_format_info *info = via_format_get_info(format);
    return info && (info->type == VIA_CHANNEL_DEPTH || info->type == VIA_CHANNEL_DEPTH_UNORM);
}

static inline bool via_format_has_stencil(via_format format)
{
    return via_format_is_depth(format) && via_format_is(format, VIA_LAYOUT_PLANAR);
}

/* The UNORM format with a plain sRGB format's bytes. Any other is returned as it is. */
via_format via_format_without_srgb(via_format format);

/* Smaller for a better substitute. One that would lose channels or bits comes last. */
uint32_t via_format_distance(via_format wanted, via_format offered);

#endif
