/* Copies between a mapped image and packed texels in compute memory. */
#include "base/text.h"
#include "interop/resources/image.h"

#define LARGEST_BLOCK_SIZE 16

/* Whether it is the size of so many texels of 1 to 4 channels, with 8, 16, 32 or 64 bits each. */
static bool fits_texels(size_t size, size_t texels)
{
    for (size_t channel = sizeof(uint8_t); channel <= sizeof(double); channel *= 2) {
        if (size % (texels * channel) == 0 && size / (texels * channel) <= 4)
            return true;
    }
    return false;
}

static via_status check_size(const via_bridge *bridge, const via_resource_state *resource,
                             uint32_t index, size_t size)
{
    const via_format_info *format = via_format_get_info(resource->info.format);
    via_level level = via_level_of(&resource->info, index);
    bool compressed = format->layout == VIA_LAYOUT_COMPRESSED;
    const char *unit = compressed ? "block" : "texel";
    if (size < level.size)
        return VIA_FAIL(VIA_ERROR_OUT_OF_RANGE,
                        "level %u of '%s' takes %zu bytes, not %zu: it has %u by %u by %u %ss",
                        index, resource->label, level.size, size, level.width, level.height,
                        level.depth, unit);

    size_t texels = (size_t)level.texel_width * level.texel_height * level.depth;
    size_t blocks = (size_t)level.width * level.height * level.depth;
    bool as_blocks = compressed && size == blocks * LARGEST_BLOCK_SIZE;
    if (size == level.size || format->layout == VIA_LAYOUT_PLANAR ||
        !(as_blocks || fits_texels(size, texels)))
        return VIA_OK;

    char message[VIA_MESSAGE_SIZE];
    VIA_FORMAT(message,
               "level %u of '%s' is %s, with %u bytes a %s, but the size %zu fits %ss of %zu "
               "bytes, and this copy converts nothing; %s, or pass the size %zu",
               index, resource->label, format->name, format->texel_size, unit, size,
               as_blocks ? "block" : "texel", size / (as_blocks ? blocks : texels),
               compressed ? "compress to that format first"
                          : "use via_image_copy_from_array or via_image_copy_to_array",
               level.size);
    via_log(&bridge->logger, VIA_LOG_WARNING, message);
    return VIA_OK;
}

static via_status copy_level(via_bridge *bridge, via_resource image, uint32_t index,
                             via_texel_copy copy, size_t size, via_stream stream)
{
    via_compute_side *compute = bridge->compute;
    via_resource_state *resource = NULL;
    VIA_REQUIRE_AS(copy.packed, "memory");
    VIA_TRY(via_image_find_for_copy(bridge, image, index, stream, &resource));
    VIA_TRY(check_size(bridge, resource, index, size));

    /* A cube whose faces are mapped apart has several mappings for a level. */
    via_level level = via_level_of(&resource->info, index);
    for (; index < via_mapping_count(&resource->info); index += via_level_count(&resource->info)) {
        level.depth = resource->levels[index].depth;
        if (level.depth != 0)
            VIA_TRY(
                compute->ops->image->copy(compute, &level, &resource->levels[index], copy, stream));
        copy.packed = (char *)copy.packed + level.row_size * level.height * level.depth;
    }
    return VIA_OK;
}

via_status via_image_copy_from(via_bridge *bridge, via_resource image, uint32_t level,
                               const void *memory, size_t size, via_stream stream)
{
    via_texel_copy copy = {.packed = (void *)memory};
    VIA_TRY(via_bridge_enter(bridge));
    return via_bridge_leave(bridge, copy_level(bridge, image, level, copy, size, stream));
}

via_status via_image_copy_to(via_bridge *bridge, via_resource image, uint32_t level, void *memory,
                             size_t size, via_stream stream)
{
    via_texel_copy copy = {.packed = memory, .to_packed = true};
    VIA_TRY(via_bridge_enter(bridge));
    return via_bridge_leave(bridge, copy_level(bridge, image, level, copy, size, stream));
}
