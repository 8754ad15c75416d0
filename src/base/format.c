#include "base/format.h"

#include "base/format_list.h"

#define LOSS 1000U
#define OTHER_TYPE 100U

static const via_format_info formats[VIA_FORMAT_END] = {
#define DESCRIBE(name, type, channels, bits, vulkan, opengl)                                       \
    [VIA_FORMAT_##name] = {"VIA_FORMAT_" #name, VIA_CHANNEL_##type, channels,                      \
                           (channels) * (bits) / 8,                                                \
                           VIA_FORMAT_##name == VIA_FORMAT_BGRA8_UNORM ||                          \
                               VIA_FORMAT_##name == VIA_FORMAT_BGRA8_SRGB},
    VIA_FORMATS(DESCRIBE)
#undef DESCRIBE
};

const via_format_info *via_format_get_info(via_format format)
{
    return format != VIA_FORMAT_NONE && (unsigned)format < VIA_FORMAT_END ? &formats[format] : NULL;
}

static via_channel_type stored_type(via_channel_type type)
{
    if (type == VIA_CHANNEL_SRGB)
        return VIA_CHANNEL_UNORM;
    return type == VIA_CHANNEL_DEPTH ? VIA_CHANNEL_FLOAT : type;
}

uint32_t via_format_distance(via_format wanted, via_format offered)
{
    const via_format_info *ours = &formats[wanted];
    const via_format_info *theirs = &formats[offered];
    bool loses = theirs->channels < ours->channels ||
                 theirs->texel_size / theirs->channels < ours->texel_size / ours->channels;

    return (loses ? LOSS - theirs->texel_size : 4 * theirs->texel_size) +
           (stored_type(ours->type) != stored_type(theirs->type) ? OTHER_TYPE : 0) +
           (ours->type != theirs->type ? 2U : 0U) + (ours->blue_first != theirs->blue_first);
}
