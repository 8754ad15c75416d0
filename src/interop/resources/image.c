#include "interop/resources/image.h"

#include "base/descriptor.h"
#include "base/format.h"
#include "base/text.h"
#include "interop/bridge/refusal.h"

#define ACCESS_USAGES (VIA_USAGE_SAMPLED | VIA_USAGE_STORAGE | VIA_USAGE_TARGET)
#define IMAGE_USAGES (ACCESS_USAGES | VIA_USAGE_SHARED | VIA_USAGE_MUTABLE_FORMAT)
#define LONGEST_SIDE (1U << (VIA_MAX_LEVELS - 1))

static via_status read_desc(const via_image_desc *desc, via_resource_info *info)
{
    VIA_REQUIRE(desc);
    via_image_desc image;
    VIA_TRY(VIA_READ_DESC(via_image_desc, &image, desc));

    uint32_t default_depth = image.shape == VIA_SHAPE_CUBE ? VIA_CUBE_FACES : 1;
    *info = (via_resource_info){
        .label = image.label ? image.label : "unnamed image",
        .usage = image.usage | ((image.usage & ACCESS_USAGES) ? 0 : VIA_USAGE_SAMPLED),
        .api_usage = image.api_usage,
        .shape = image.shape ? image.shape : VIA_SHAPE_2D,
        .format = image.format ? image.format : VIA_FORMAT_RGBA8_UNORM,
        .width = image.width,
        .height = image.height,
        .depth = image.depth ? image.depth : default_depth,
        .levels = image.levels ? image.levels : 1,
    };
    if ((unsigned)info->shape > VIA_SHAPE_CUBE || !via_format_get_info(info->format) ||
        (info->usage & ~(uint32_t)IMAGE_USAGES) || info->api_usage > INT32_MAX)
        return VIA_FAIL(VIA_ERROR_INVALID_ARGUMENT,
                        "'%s' has a shape, format or usage that an image cannot have", info->label);
    return VIA_OK;
}

static via_status check_extent(const via_resource_info *info)
{
    uint32_t longest = VIA_MAX(info->width, info->height);
    if (info->width == 0 || info->height == 0 || VIA_MAX(longest, info->depth) > LONGEST_SIDE)
        return VIA_FAIL(VIA_ERROR_OUT_OF_RANGE,
                        "its extent is %u by %u by %u, and each must be from 1 to %u", info->width,
                        info->height, info->depth, LONGEST_SIDE);
    if (info->shape == VIA_SHAPE_2D && info->depth != 1)
        return VIA_FAIL(VIA_ERROR_OUT_OF_RANGE, "a 2D image has the depth 1, not %u", info->depth);
    if (info->shape == VIA_SHAPE_CUBE &&
        (info->depth != VIA_CUBE_FACES || info->width != info->height))
        return VIA_FAIL(VIA_ERROR_OUT_OF_RANGE, "a cube has six square faces, not %u of %u by %u",
                        info->depth, info->width, info->height);

    if (info->format == VIA_FORMAT_NV12 && (info->width | info->height) % 2 != 0)
        return VIA_FAIL(VIA_ERROR_OUT_OF_RANGE, "NV12 needs an even width and height, not %u by %u",
                        info->width, info->height);

    longest = VIA_MAX(longest, info->shape == VIA_SHAPE_3D ? info->depth : 1);
    if (info->levels > VIA_MAX_LEVELS || longest >> (info->levels - 1) == 0)
        return VIA_FAIL(VIA_ERROR_OUT_OF_RANGE, "a longest side of %u is too short for %u levels",
                        longest, info->levels);
    return VIA_OK;
}

static via_status check_support(via_bridge *bridge, const via_resource_info *info)
{
    const via_format_info *format = via_format_get_info(info->format);
    if (format->layout == VIA_LAYOUT_PLAIN && format->channels == 3)
        return VIA_FAIL(VIA_ERROR_UNSUPPORTED_FORMAT, "CUDA's arrays have 1, 2 or 4 channels");
    if (format->layout == VIA_LAYOUT_PLANAR && (info->shape != VIA_SHAPE_2D || info->levels != 1))
        return VIA_FAIL(VIA_ERROR_UNSUPPORTED_FORMAT,
                        "an image with two planes is shared only in 2D, with one level");
    if ((info->usage & VIA_USAGE_SHARED) && format->blue_first)
        return VIA_FAIL(VIA_ERROR_UNSUPPORTED_FORMAT,
                        "the other process may use OpenGL, which stores red first");
    const via_import_ops *import = bridge->compute->ops->import;
    if (import && !import->image && bridge->info.transport == VIA_TRANSPORT_EXTERNAL)
        return VIA_FAIL(VIA_ERROR_UNSUPPORTED,
                        "a runtime's table imports only buffers; use the staged transport, or let "
                        "graphics copy a buffer into an image");
    VIA_TRY(bridge->compute->ops->image->check(bridge->compute, info));
    return bridge->graphics->ops->image_check(bridge->graphics, info);
}

static via_format find_nearest(via_bridge *bridge, via_resource_info info)
{
    via_format wanted = info.format;
    via_format best = VIA_FORMAT_NONE;
    for (info.format = VIA_FORMAT_NONE + 1; info.format < VIA_FORMAT_END; info.format++) {
        bool better = best == VIA_FORMAT_NONE ||
                      via_format_distance(wanted, info.format) < via_format_distance(wanted, best);
        if (better && info.format != wanted && via_format_is(info.format, VIA_LAYOUT_PLAIN) &&
            check_support(bridge, &info) == VIA_OK)
            best = info.format;
    }
    return best;
}

/* Adds the nearest format to the present message, which says why this one was refused. */
static via_status suggest_format(via_bridge *bridge, const via_resource_info *info,
                                 via_format *nearest)
{
    char reason[VIA_MESSAGE_SIZE];
    VIA_FORMAT(reason, "%s", via_error_message());
    via_format found = find_nearest(bridge, *info);
    if (nearest)
        *nearest = found;

    if (found == VIA_FORMAT_NONE)
        return VIA_FAIL(VIA_ERROR_UNSUPPORTED_FORMAT,
                        "%s; no format works with this shape and usage; try the staged transport",
                        reason);
    return VIA_FAIL(VIA_ERROR_UNSUPPORTED_FORMAT, "%s; the nearest format that works is %s%s",
                    reason, via_format_get_info(found)->name,
                    info->format == VIA_FORMAT_NV12
                        ? " for Y, with a second image of VIA_FORMAT_RG8_UNORM for Cb and Cr"
                        : "");
}

via_status via_image_describe(via_bridge *bridge, const via_image_desc *desc,
                              via_resource_info *info, via_format *nearest)
{
    VIA_TRY(read_desc(desc, info));
    VIA_TRY(via_graphics_check_thread(bridge->graphics));

    via_status status = check_extent(info);
    if (status == VIA_OK)
        status = check_support(bridge, info);
    if (status == VIA_ERROR_UNSUPPORTED_FORMAT) {
        (void)via_error_set(status, "'%s' cannot be %s: %s", info->label,
                            via_format_get_info(info->format)->name, via_error_message());
        return suggest_format(bridge, info, nearest);
    }
    if (status != VIA_OK)
        return VIA_FAIL(status, "cannot share '%s': %s", info->label, via_error_message());

    info->size = via_packed_size(info);
    return VIA_OK;
}

via_status via_resource_create_image(via_bridge *bridge, const via_image_desc *desc,
                                     via_resource_state **resource)
{
    via_resource_info info;
    VIA_TRY(via_image_describe(bridge, desc, &info, NULL));
    via_status status = via_resource_create(bridge, &info, NULL, resource);
    return status == VIA_ERROR_UNSUPPORTED_FORMAT ? suggest_format(bridge, &info, NULL) : status;
}

via_status via_image_check(via_bridge *bridge, const via_image_desc *desc, via_format *nearest)
{
    if (nearest)
        *nearest = VIA_FORMAT_NONE;

    via_resource_info info;
    VIA_TRY(via_bridge_enter(bridge));
    via_status status = via_image_describe(bridge, desc, &info, nearest);
    return VIA_FIRST_FAILURE(status, via_bridge_leave(bridge, VIA_OK));
}

static via_status image_create(via_bridge *bridge, const via_image_desc *desc, via_resource *image)
{
    VIA_REQUIRE(image);
    via_resource_state *resource = NULL;
    VIA_TRY(via_resource_create_image(bridge, desc, &resource));
    *image = resource->handle;
    return VIA_OK;
}

via_status via_image_create(via_bridge *bridge, const via_image_desc *desc, via_resource *image)
{
    VIA_TRY(via_bridge_enter(bridge));
    return via_bridge_leave(bridge, image_create(bridge, desc, image));
}

via_status via_image_find_for_copy(via_bridge *bridge, via_resource image, uint32_t level,
                                   via_stream stream, via_resource_state **resource)
{
    VIA_TRY(via_resource_find(bridge, image, resource));
    const via_resource_state *found = *resource;
    VIA_TRY(via_resource_require_image(found, true));
    if (level >= via_level_count(&found->info))
        return VIA_FAIL(VIA_ERROR_OUT_OF_RANGE, "'%s' has %u levels, so no level %u", found->label,
                        via_level_count(&found->info), level);
    if (found->entry.state != VIA_STATE_MAPPED)
        return via_refuse(VIA_ERROR_NOT_MAPPED, "copy a level of", &found->entry);
    return bridge->compute->ops->stream_identify(bridge->compute, stream, &(uint64_t){0});
}

static via_status get_level(via_bridge *bridge, via_resource image, uint32_t level, uint32_t layer,
                            via_mapping *mapping)
{
    VIA_REQUIRE(mapping);
    via_resource_state *resource = NULL;
    VIA_TRY(via_resource_find(bridge, image, &resource));
    VIA_TRY(via_resource_require_image(resource, true));
    if (level >= via_level_count(&resource->info) || layer >= via_layer_count(&resource->info))
        return VIA_FAIL(VIA_ERROR_OUT_OF_RANGE,
                        "'%s' has %u levels and %u layers, so no level %u of layer %u",
                        resource->label, via_level_count(&resource->info),
                        via_layer_count(&resource->info), level, layer);
    if (resource->entry.state != VIA_STATE_MAPPED)
        return via_refuse(VIA_ERROR_NOT_MAPPED, "get a level of", &resource->entry);

    if (resource->levels->shape != resource->info.shape) {
        *mapping = resource->levels[layer * resource->info.levels + level];
        return VIA_OK;
    }

    *mapping = resource->levels[level];
    mapping->layer = layer;
    if (mapping->pointer) {
        mapping->pointer = (char *)mapping->pointer + layer * mapping->slice_pitch;
        mapping->size -= layer * mapping->slice_pitch;
    }
    return VIA_OK;
}

via_status via_image_get_level(via_bridge *bridge, via_resource image, uint32_t level,
                               uint32_t layer, via_mapping *mapping)
{
    VIA_TRY(via_bridge_enter(bridge));
    return via_bridge_leave(bridge, get_level(bridge, image, level, layer, mapping));
}
