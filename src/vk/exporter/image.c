#include "vk/exporter/image.h"

#include "base/format_list.h"

VkFormat via_vk_format(via_format format)
{
    static const VkFormat formats[] = {
#define LIST(name, type, channels, bits, vulkan, opengl) [VIA_FORMAT_##name] = VK_FORMAT_##vulkan,
        VIA_FORMATS(LIST)
#undef LIST
    };
    return formats[format];
}

via_format via_vk_find_format(VkFormat format)
{
    via_format ours = VIA_FORMAT_NONE + 1;
    while (via_format_get_info(ours) && via_vk_format(ours) != format)
        ours++;
    return via_format_get_info(ours) ? ours : VIA_FORMAT_NONE;
}

VkImageAspectFlags via_vk_aspect(via_format format)
{
    if (via_format_has_stencil(format))
        return VK_IMAGE_ASPECT_DEPTH_BIT | VK_IMAGE_ASPECT_STENCIL_BIT;
    return via_format_is_depth(format) ? VK_IMAGE_ASPECT_DEPTH_BIT : VK_IMAGE_ASPECT_COLOR_BIT;
}

VkImageSubresource via_vk_subresource(via_format format, uint32_t index)
{
    if (via_format_has_stencil(format))
        return (VkImageSubresource){index ? VK_IMAGE_ASPECT_STENCIL_BIT : VK_IMAGE_ASPECT_DEPTH_BIT,
                                    0, 0};
    if (via_format_is(format, VIA_LAYOUT_PLANAR))
        return (VkImageSubresource){
            index ? VK_IMAGE_ASPECT_PLANE_1_BIT : VK_IMAGE_ASPECT_PLANE_0_BIT, 0, 0};
    return (VkImageSubresource){via_vk_aspect(format), index, 0};
}

static VkFormatFeatureFlags features_of(const via_vk_device *device, VkFormat format,
                                        VkImageTiling tiling)
{
    VkFormatProperties properties;
    device->vk->vkGetPhysicalDeviceFormatProperties(device->info.physical_device, format,
                                                    &properties);
    return tiling == VK_IMAGE_TILING_LINEAR ? properties.linearTilingFeatures
                                            : properties.optimalTilingFeatures;
}

/* An sRGB image cannot be stored to, but a UNORM view of a mutable one can. */
static bool stores_through_view(const via_resource_info *info)
{
    return (info->usage & VIA_USAGE_MUTABLE_FORMAT) && (info->usage & VIA_USAGE_STORAGE) &&
           via_format_without_srgb(info->format) != info->format;
}

/* OpenGL cannot be told an image's usage, so it assumes every one that the format has. */
static via_status choose_usage(const via_vk_device *device, const via_resource_info *info,
                               uint32_t flags, VkImageCreateInfo *image)
{
    bool depth = via_format_is_depth(info->format);
    const struct {
        uint32_t ours;
        VkFormatFeatureFlags feature;
        VkImageUsageFlags usage;
        const char *name;
    } usages[] = {
        {VIA_USAGE_SAMPLED, VK_FORMAT_FEATURE_SAMPLED_IMAGE_BIT, VK_IMAGE_USAGE_SAMPLED_BIT,
         "sample"},
        {VIA_USAGE_STORAGE, VK_FORMAT_FEATURE_STORAGE_IMAGE_BIT, VK_IMAGE_USAGE_STORAGE_BIT,
         "store to"},
        {VIA_USAGE_TARGET,
         depth ? VK_FORMAT_FEATURE_DEPTH_STENCIL_ATTACHMENT_BIT
               : VK_FORMAT_FEATURE_COLOR_ATTACHMENT_BIT,
         depth ? VK_IMAGE_USAGE_DEPTH_STENCIL_ATTACHMENT_BIT : VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT,
         "render to"},
    };

    VkFormatFeatureFlags features = features_of(device, image->format, image->tiling);
    if (features == 0)
        return VIA_FAIL(VIA_ERROR_UNSUPPORTED_FORMAT, "the Vulkan driver lacks that format%s",
                        image->tiling == VK_IMAGE_TILING_LINEAR ? " in host-visible images" : "");
    if (stores_through_view(info)) {
        VkFormat view = via_vk_format(via_format_without_srgb(info->format));
        features |= features_of(device, view, image->tiling) & VK_FORMAT_FEATURE_STORAGE_IMAGE_BIT;
        image->flags |= VK_IMAGE_CREATE_EXTENDED_USAGE_BIT;
    }

    image->usage =
        VK_IMAGE_USAGE_TRANSFER_SRC_BIT | VK_IMAGE_USAGE_TRANSFER_DST_BIT | info->api_usage;
    for (size_t i = 0; i < VIA_COUNT(usages); i++) {
        bool wanted = info->usage & usages[i].ours;
        if (wanted && !(features & usages[i].feature))
            return VIA_FAIL(VIA_ERROR_UNSUPPORTED_FORMAT, "the driver cannot %s it",
                            usages[i].name);
        if (wanted || ((flags & VIA_VK_FOR_OPENGL) && (features & usages[i].feature)))
            image->usage |= usages[i].usage;
    }
    return VIA_OK;
}

static via_status check_limits(const VkImageCreateInfo *image,
                               const VkImageFormatProperties *limits)
{
    bool single = limits->maxMipLevels == 1 || limits->maxArrayLayers == 1;
    if (image->mipLevels > limits->maxMipLevels ||
        (single && image->arrayLayers > limits->maxArrayLayers))
        return VIA_FAIL(VIA_ERROR_UNSUPPORTED_FORMAT,
                        "the driver's limit on levels is %u, and on layers %u",
                        limits->maxMipLevels, limits->maxArrayLayers);

    VkExtent3D most = limits->maxExtent;
    if (image->extent.width > most.width || image->extent.height > most.height ||
        image->extent.depth > most.depth || image->arrayLayers > limits->maxArrayLayers)
        return VIA_FAIL(VIA_ERROR_OUT_OF_RANGE, "Vulkan allows an extent of %u by %u by %u",
                        most.width, most.height, VIA_MAX(most.depth, limits->maxArrayLayers));
    return VIA_OK;
}

static via_status ask_driver(const via_vk_device *device, const VkImageCreateInfo *image,
                             bool exported)
{
    VkPhysicalDeviceExternalImageFormatInfo handle = {
        .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_EXTERNAL_IMAGE_FORMAT_INFO,
        .handleType = via_vk_memory_type_of(device->memory_handle),
    };
    VkPhysicalDeviceImageFormatInfo2 query = {
        .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_IMAGE_FORMAT_INFO_2,
        .pNext = exported ? &handle : NULL,
        .format = image->format,
        .type = image->imageType,
        .tiling = image->tiling,
        .usage = image->usage,
        .flags = image->flags,
    };
    VkExternalImageFormatProperties external = {
        .sType = VK_STRUCTURE_TYPE_EXTERNAL_IMAGE_FORMAT_PROPERTIES};
    VkImageFormatProperties2 answer = {
        .sType = VK_STRUCTURE_TYPE_IMAGE_FORMAT_PROPERTIES_2,
        .pNext = exported ? &external : NULL,
    };

    VkResult result = device->vk->vkGetPhysicalDeviceImageFormatProperties2(
        device->info.physical_device, &query, &answer);
    if (result == VK_ERROR_FORMAT_NOT_SUPPORTED)
        return VIA_FAIL(VIA_ERROR_UNSUPPORTED_FORMAT, "the driver has no such %simage",
                        image->tiling == VK_IMAGE_TILING_LINEAR ? "host-visible " : "");
    VIA_TRY(via_vk_check(result, "vkGetPhysicalDeviceImageFormatProperties2"));

    if (exported && !(external.externalMemoryProperties.externalMemoryFeatures &
                      VK_EXTERNAL_MEMORY_FEATURE_EXPORTABLE_BIT))
        return VIA_FAIL(VIA_ERROR_UNSUPPORTED_FORMAT, "the driver cannot export it");
    return check_limits(image, &answer.imageFormatProperties);
}

static VkFormat stored_format(via_format format, uint32_t flags)
{
    if ((flags & VIA_VK_FOR_OPENGL) && via_format_get_info(format)->blue_first)
        format = format == VIA_FORMAT_BGRA8_SRGB ? VIA_FORMAT_RGBA8_SRGB : VIA_FORMAT_RGBA8_UNORM;
    return via_vk_format(format);
}

static via_status check_planes(via_format format, uint32_t flags)
{
    if (via_format_has_stencil(format) && flags != 0)
        return VIA_FAIL(VIA_ERROR_UNSUPPORTED_FORMAT,
                        "the driver keeps depth with stencil in a layout of its own, so only the "
                        "staged transport shares it");
    if (format == VIA_FORMAT_NV12 && (flags & VIA_VK_FOR_OPENGL))
        return VIA_FAIL(VIA_ERROR_UNSUPPORTED_FORMAT,
                        "the other process may use OpenGL, which has no NV12 textures");
    return VIA_OK;
}

via_status via_vk_image_plan(const via_vk_device *device, const via_resource_info *info,
                             uint32_t flags, VkImageCreateInfo *image)
{
    flags = via_vk_flags_for(info, flags);
    VIA_TRY(check_planes(info->format, flags));

    /* A view of one plane has a format of its own. */
    bool other_views = (flags & VIA_VK_FOR_OPENGL) || (info->usage & VIA_USAGE_MUTABLE_FORMAT) ||
                       info->format == VIA_FORMAT_NV12;
    bool solid = info->shape == VIA_SHAPE_3D;
    *image = (VkImageCreateInfo){
        .sType = VK_STRUCTURE_TYPE_IMAGE_CREATE_INFO,
        .flags = (info->shape == VIA_SHAPE_CUBE ? VK_IMAGE_CREATE_CUBE_COMPATIBLE_BIT : 0U) |
                 (other_views ? VK_IMAGE_CREATE_MUTABLE_FORMAT_BIT : 0U),
        .imageType = solid ? VK_IMAGE_TYPE_3D : VK_IMAGE_TYPE_2D,
        .format = stored_format(info->format, flags),
        .extent = {info->width, info->height, solid ? info->depth : 1},
        .mipLevels = (flags & VIA_VK_EXPORTED) ? via_exported_levels(info) : info->levels,
        .arrayLayers = via_layer_count(info),
        .samples = VK_SAMPLE_COUNT_1_BIT,
        .tiling = (flags & VIA_VK_HOST_MAPPED) ? VK_IMAGE_TILING_LINEAR : VK_IMAGE_TILING_OPTIMAL,
        .initialLayout = flags == VIA_VK_HOST_MAPPED ? VK_IMAGE_LAYOUT_PREINITIALIZED
                                                     : VK_IMAGE_LAYOUT_UNDEFINED,
    };
    VIA_TRY(choose_usage(device, info, flags, image));
    return ask_driver(device, image, flags & VIA_VK_EXPORTED);
}

void via_vk_image_regions(const via_resource_info *info, VkBufferImageCopy *regions)
{
    for (uint32_t index = 0; index < via_level_count(info); index++) {
        via_level level = via_level_of(info, index);
        VkImageSubresource part = via_vk_subresource(info->format, index);
        regions[index] = (VkBufferImageCopy){
            .bufferOffset = level.offset,
            .imageSubresource = {part.aspectMask, part.mipLevel, 0, via_layer_count(info)},
            .imageExtent = {level.texel_width, level.texel_height,
                            info->shape == VIA_SHAPE_3D ? level.depth : 1},
        };
    }
}
