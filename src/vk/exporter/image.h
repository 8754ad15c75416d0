/* How a resource's description becomes a Vulkan image's. */
#ifndef VIA_VK_EXPORTER_IMAGE_H
#define VIA_VK_EXPORTER_IMAGE_H

#include "base/layout.h"
#include "vk/device/device.h"

typedef enum via_vk_memory_flag {
    VIA_VK_EXPORTED = 1 << 0,
    VIA_VK_HOST_MAPPED = 1 << 1, /* an image is then linear */
    VIA_VK_FOR_OPENGL = 1 << 2,
} via_vk_memory_flag;

VkFormat via_vk_format(via_format format);
via_format via_vk_find_format(VkFormat format);      /* or VIA_FORMAT_NONE */
VkImageAspectFlags via_vk_aspect(via_format format); /* of the whole image, for barriers */

/* The first layer of a level or a plane. */
VkImageSubresource via_vk_subresource(via_format format, uint32_t index);

/* A resource that processes share is made in the same way in each, whichever API it uses. */
static inline uint32_t via_vk_flags_for(const via_resource_info *info, uint32_t flags)
{
    return (info->usage & VIA_USAGE_SHARED) ? flags | VIA_VK_EXPORTED | VIA_VK_FOR_OPENGL : flags;
}

/* Fills all but the sharing mode and pNext, or refuses what the driver cannot make. */
via_status via_vk_image_plan(const via_vk_device *device, const via_resource_info *info,
                             uint32_t flags, VkImageCreateInfo *image);

/* via_level_count regions, between the image and its packed texels. */
void via_vk_image_regions(const via_resource_info *info, VkBufferImageCopy *regions);

#endif
