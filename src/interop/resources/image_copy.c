/* Copies between a mapped image and packed texels in compute memory. */
#include "base/text.h"
#include "interop/resources/image.h"

/* Of 1 to 4 channels with 8, 16, 32 or 64 bits each. */
static bool is_a_texel_size(size_t size)
{
    for (size_t channel = sizeof(uint8_t); channel <= sizeof(double); channel *= 2) {
        if (size % channel == 0 && size / channel <= 4)
            return true;
    }
    return false;
}

static via_status check_size(const via_bridge *bridge, const via_resource_state *resource,
                             uint32_t index, size_t size)
{
    size_t needed = via_level_of(&resource->info, index).size;
    if (size < needed)
        return VIA_FAIL(VIA_ERROR_OUT_OF_RANGE, "level %u of '%s' takes %zu bytes, not %zu", index,
                        resource->label, needed, size);

    const via_format_info *format = via_format_get_info(resource->info.format);
    size_t texels = needed / format->texel_size;
    bool has_texels = format->layout == VIA_LAYOUT_PLAIN || format->layout == VIA_LAYOUT_PACKED;
    if (has_texels && size > needed && size % texels == 0 && is_a_texel_size(size / texels)) {
        char message[VIA_MESSAGE_SIZE];
        VIA_FORMAT(message,
                   "level %u of '%s' is %s, with %u bytes a texel, but the size %zu fits texels of "
                   "%zu bytes, and this copy converts nothing; use via_image_copy_from_array or "
                   "via_image_copy_to_array, or pass the size %zu",
                   index, resource->label, format->name, format->texel_size, size, size / texels,
                   needed);
        via_log(&bridge->logger, VIA_LOG_WARNING, message);
    }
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
