#include "base/format.h"

#include "base/format_list.h"

/* The parts of a distance. Each outweighs those below it, and a texel's size. */
#define LOSES_DATA 1000U
#define OTHER_RANGE 300U
#define WIDER_RANGE 200U
#define OTHER_PURPOSE 100U

#define DESCRIBE(name, type, channels, size, layout, ...)                                          \
    [VIA_FORMAT_##name] = {"VIA_FORMAT_" #name,                                                    \
                           VIA_CHANNEL_##type,                                                     \
                           channels,                                                               \
                           size,                                                                   \
                           VIA_FORMAT_##name == VIA_FORMAT_BGRA8_UNORM ||                          \
                               VIA_FORMAT_##name == VIA_FORMAT_BGRA8_SRGB,                         \
                           VIA_LAYOUT_##layout,                                                    \
                           {__VA_ARGS__}},
#define PLAIN(name, type, channels, bits, vulkan, opengl)                                          \
    DESCRIBE(name, type, channels, (channels) * (bits) / 8, PLAIN, VIA_FORMAT_##name)
#define PACKED(name, type, channels, bits, vulkan, opengl)                                         \
    DESCRIBE(name, type, channels, 4, PACKED, VIA_FORMAT_R32_UINT)
#define SMALL_BLOCKS(name, type, channels, bits, vulkan, opengl)                                   \
    DESCRIBE(name, type, channels, 8, COMPRESSED, VIA_FORMAT_RG32_UINT)
#define LARGE_BLOCKS(name, type, channels, bits, vulkan, opengl)                                   \
    DESCRIBE(name, type, channels, 16, COMPRESSED, VIA_FORMAT_RGBA32_UINT)

/* clang-format off */
static const via_format_info formats[VIA_FORMAT_END] = {
    VIA_PLAIN_FORMATS(PLAIN)
    VIA_PACKED_FORMATS(PACKED)
    VIA_8_BYTE_BLOCK_FORMATS(SMALL_BLOCKS)
    VIA_16_BYTE_BLOCK_FORMATS(LARGE_BLOCKS)
    DESCRIBE(D24_UNORM_S8_UINT, DEPTH_UNORM, 1, 4, PLANAR, VIA_FORMAT_R32_UINT, VIA_FORMAT_R8_UINT)
    DESCRIBE(D32_FLOAT_S8_UINT, DEPTH, 1, 4, PLANAR, VIA_FORMAT_R32_FLOAT, VIA_FORMAT_R8_UINT)
    DESCRIBE(NV12, UNORM, 1, 1, PLANAR, VIA_FORMAT_R8_UNORM, VIA_FORMAT_RG8_UNORM)
};
/* clang-format on */

static const uint8_t channel_bits[VIA_FORMAT_END] = {
#define BITS(name, type, channels, bits, vulkan, opengl) [VIA_FORMAT_##name] = (bits),
    VIA_FORMATS(BITS)
#undef BITS
};

const via_format_info *via_format_get_info(via_format format)
{
    return format != VIA_FORMAT_NONE && (unsigned)format < VIA_FORMAT_END ? &formats[format] : NULL;
}

via_format via_format_without_srgb(via_format format)
{
    if (format == VIA_FORMAT_RGBA8_SRGB)
        return VIA_FORMAT_RGBA8_UNORM;
    return format == VIA_FORMAT_BGRA8_SRGB ? VIA_FORMAT_BGRA8_UNORM : format;
}

static via_channel_type stored_type(via_channel_type type)
{
    if (type == VIA_CHANNEL_SRGB || type == VIA_CHANNEL_DEPTH_UNORM)
        return VIA_CHANNEL_UNORM;
    return type == VIA_CHANNEL_DEPTH ? VIA_CHANNEL_FLOAT : type;
}

static uint32_t type_distance(via_format wanted, via_format offered)
{
    via_channel_type ours = stored_type(formats[wanted].type);
    via_channel_type theirs = stored_type(formats[offered].type);
    if (formats[wanted].type == formats[offered].type ||
        (via_format_is_depth(wanted) && via_format_is_depth(offered)))
        return 0;
    if (ours == theirs)
        return OTHER_PURPOSE + (formats[offered].type == VIA_CHANNEL_SRGB);

    bool normalised = ours == VIA_CHANNEL_UNORM || ours == VIA_CHANNEL_SNORM;
    return normalised && formats[offered].type == VIA_CHANNEL_FLOAT ? WIDER_RANGE : OTHER_RANGE;
}

uint32_t via_format_distance(via_format wanted, via_format offered)
{
    const via_format_info *ours = &formats[wanted];
    const via_format_info *theirs = &formats[offered];
    bool loses = theirs->channels < ours->channels || channel_bits[offered] < channel_bits[wanted];

    return (loses ? LOSES_DATA - theirs->texel_size : 4 * theirs->texel_size) +
           type_distance(wanted, offered) + (ours->blue_first != theirs->blue_first);
}
