#include "vk/exporter/storage.h"

#define HANDLE_TYPE VK_EXTERNAL_MEMORY_HANDLE_TYPE_OPAQUE_FD_BIT

/* llvmpipe (Mesa 22.3) reports GL_OUT_OF_MEMORY unless a buffer's memory has some bytes
 * to spare. */
#define LLVMPIPE_SLACK 256

static VkBufferUsageFlags buffer_usage(uint32_t usage)
{
    static const struct {
        uint32_t ours;
        VkBufferUsageFlags theirs;
    } usages[] = {
        {VIA_USAGE_VERTEX, VK_BUFFER_USAGE_VERTEX_BUFFER_BIT},
        {VIA_USAGE_INDEX, VK_BUFFER_USAGE_INDEX_BUFFER_BIT},
        {VIA_USAGE_UNIFORM, VK_BUFFER_USAGE_UNIFORM_BUFFER_BIT},
        {VIA_USAGE_STORAGE, VK_BUFFER_USAGE_STORAGE_BUFFER_BIT},
        {VIA_USAGE_INDIRECT, VK_BUFFER_USAGE_INDIRECT_BUFFER_BIT},
    };

    VkBufferUsageFlags flags = VK_BUFFER_USAGE_TRANSFER_SRC_BIT | VK_BUFFER_USAGE_TRANSFER_DST_BIT;
    for (size_t i = 0; i < VIA_COUNT(usages); i++)
        flags |= (usage & usages[i].ours) ? usages[i].theirs : 0;
    return flags;
}

static via_status check_exportable(const via_vk_device *device, VkBufferUsageFlags usage)
{
    VkPhysicalDeviceExternalBufferInfo query = {
        .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_EXTERNAL_BUFFER_INFO,
        .usage = usage,
        .handleType = HANDLE_TYPE,
    };
    VkExternalBufferProperties answer = {.sType = VK_STRUCTURE_TYPE_EXTERNAL_BUFFER_PROPERTIES};
    device->vk->vkGetPhysicalDeviceExternalBufferProperties(device->info.physical_device, &query,
                                                            &answer);

    if (!(answer.externalMemoryProperties.externalMemoryFeatures &
          VK_EXTERNAL_MEMORY_FEATURE_EXPORTABLE_BIT))
        return VIA_FAIL(VIA_ERROR_UNSUPPORTED,
                        "the driver cannot export a buffer with this usage; ask for fewer uses");
    return VIA_OK;
}

static via_status report_too_large(const via_vk_device *device, VkDeviceSize size)
{
    return VIA_FAIL(VIA_ERROR_OUT_OF_MEMORY,
                    "%.0f MiB do not fit in Vulkan's memory (the driver promises at most %.0f MiB "
                    "in one allocation)",
                    (double)size / VIA_MEBIBYTE, (double)device->largest_allocation / VIA_MEBIBYTE);
}

/* What one storage is to be made from. */
typedef struct request {
    const via_resource_info *info;
    uint32_t flags;
    const via_foreign_memory *foreign;
    VkMemoryRequirements needs;
} request;

static via_status duplicate(via_os_handle handle, via_os_handle *copy)
{
    *copy = via_os_handle_duplicate(handle);
    return copy->type == VIA_OS_HANDLE_NONE ? VIA_NO_DESCRIPTORS() : VIA_OK;
}

static via_status import_memory(const via_vk_device *device, const request *request,
                                VkMemoryAllocateInfo info, VkDeviceMemory *memory)
{
    const via_foreign_memory *foreign = request->foreign;
    if (foreign->offset % request->needs.alignment != 0 ||
        request->needs.size > foreign->size - foreign->offset)
        return VIA_FAIL(VIA_ERROR_OUT_OF_RANGE,
                        "it needs %zu bytes of its memory, at a multiple of %zu",
                        (size_t)request->needs.size, (size_t)request->needs.alignment);

    via_os_handle handle;
    VIA_TRY(duplicate(foreign->handle, &handle));
    VkImportMemoryFdInfoKHR imported = {VK_STRUCTURE_TYPE_IMPORT_MEMORY_FD_INFO_KHR, info.pNext,
                                        HANDLE_TYPE, handle.fd};
    info.pNext = &imported;
    via_status status =
        VIA_VK(device->vk, vkAllocateMemory, device->info.device, &info, NULL, memory);
    if (status == VIA_OK)
        via_os_handle_imported(&handle);
    else
        via_os_handle_close(&handle);
    return status;
}

/* All of our own allocations are dedicated, so importers need not be told case by case. */
static via_status allocate(const via_vk_device *device, const request *request,
                           via_vk_storage *storage)
{
    const via_foreign_memory *foreign = request->foreign;
    VkMemoryAllocateInfo info = {.sType = VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO,
                                 .allocationSize = foreign ? foreign->size : request->needs.size};
    VIA_TRY(via_vk_choose_memory_type(&device->memory, request->needs.memoryTypeBits,
                                      request->flags & VIA_VK_HOST_MAPPED, &info.memoryTypeIndex));
    if (info.allocationSize >
        device->memory.memoryHeaps[device->memory.memoryTypes[info.memoryTypeIndex].heapIndex].size)
        return report_too_large(device, info.allocationSize);

    VkMemoryDedicatedAllocateInfo dedicated = {VK_STRUCTURE_TYPE_MEMORY_DEDICATED_ALLOCATE_INFO,
                                               NULL, storage->image, storage->buffer};
    storage->suballocated = foreign && foreign->pointer;
    info.pNext = storage->suballocated ? NULL : &dedicated;
    VkMemoryAllocateFlagsInfo addressed = {VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_FLAGS_INFO, info.pNext,
                                           VK_MEMORY_ALLOCATE_DEVICE_ADDRESS_BIT, 0};
    if (storage->buffer && (request->info->api_usage & VK_BUFFER_USAGE_SHADER_DEVICE_ADDRESS_BIT))
        info.pNext = &addressed;
    VkExportMemoryAllocateInfo exported = {VK_STRUCTURE_TYPE_EXPORT_MEMORY_ALLOCATE_INFO,
                                           info.pNext, HANDLE_TYPE};
    if ((request->flags & VIA_VK_EXPORTED) && !foreign)
        info.pNext = &exported;

    VkDeviceMemory memory = NULL;
    via_status status =
        foreign ? import_memory(device, request, info, &memory)
                : VIA_VK(device->vk, vkAllocateMemory, device->info.device, &info, NULL, &memory);
    if (status != VIA_OK)
        return status == VIA_ERROR_OUT_OF_MEMORY && !foreign
                   ? report_too_large(device, info.allocationSize)
                   : status;
    storage->memory = memory;
    storage->memory_size = info.allocationSize;

    if (foreign)
        VIA_TRY(duplicate(foreign->handle, &storage->foreign));
    if (!(request->flags & VIA_VK_HOST_MAPPED))
        return VIA_OK;
    return VIA_VK(device->vk, vkMapMemory, device->info.device, memory, 0, VK_WHOLE_SIZE, 0,
                  &storage->host);
}

static uint32_t list_used_families(const via_vk_device *device, uint32_t *families)
{
    uint32_t count = 0;
    uint32_t seen = 0;
    for (uint32_t i = 0; i < device->queue_count; i++) {
        uint32_t family = device->queues[i].family;
        if (!(seen >> family & 1))
            families[count++] = family;
        seen |= 1U << family;
    }
    return count;
}

static VkDeviceSize largest_heap(const via_vk_device *device)
{
    VkDeviceSize largest = 0;
    for (uint32_t heap = 0; heap < device->memory.memoryHeapCount; heap++)
        largest = VIA_MAX(largest, device->memory.memoryHeaps[heap].size);
    return largest;
}

/* Exported resources change queue family through their ownership barriers; the rest are shared. */
static via_status create_buffer(const via_vk_device *device, size_t size, VkBufferUsageFlags usage,
                                bool exported, VkBuffer *buffer)
{
    uint32_t families[VIA_VK_MAX_QUEUES];
    uint32_t family_count = exported ? 0 : list_used_families(device, families);
    VkExternalMemoryBufferCreateInfo external = {
        .sType = VK_STRUCTURE_TYPE_EXTERNAL_MEMORY_BUFFER_CREATE_INFO,
        .handleTypes = HANDLE_TYPE,
    };
    VkBufferCreateInfo info = {
        .sType = VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO,
        .pNext = exported ? &external : NULL,
        .size = size,
        .usage = usage,
        .sharingMode = family_count > 1 ? VK_SHARING_MODE_CONCURRENT : VK_SHARING_MODE_EXCLUSIVE,
        .queueFamilyIndexCount = family_count,
        .pQueueFamilyIndices = families,
    };

    VkBuffer created = NULL;
    VIA_TRY(VIA_VK(device->vk, vkCreateBuffer, device->info.device, &info, NULL, &created));
    *buffer = created;
    return VIA_OK;
}

static via_status build_buffer(const via_vk_device *device, request *request,
                               via_vk_storage *storage)
{
    bool exported = request->flags & VIA_VK_EXPORTED;
    VkBufferUsageFlags usage = buffer_usage(request->info->usage) | request->info->api_usage;
    if ((usage & VK_BUFFER_USAGE_SHADER_DEVICE_ADDRESS_BIT) && !device->addresses)
        return VIA_FAIL(VIA_ERROR_MISSING_EXTENSION,
                        "device addresses need the bufferDeviceAddress feature, and "
                        "via_vk_desc.device_address to say so");
    if (exported)
        VIA_TRY(check_exportable(device, usage));

    size_t slack = (request->flags & VIA_VK_FOR_OPENGL) && device->software ? LLVMPIPE_SLACK : 0;
    VIA_TRY(create_buffer(device, request->info->size + slack, usage, exported, &storage->buffer));
    device->vk->vkGetBufferMemoryRequirements(device->info.device, storage->buffer,
                                              &request->needs);
    VIA_TRY(allocate(device, request, storage));
    return VIA_VK(device->vk, vkBindBufferMemory, device->info.device, storage->buffer,
                  storage->memory, request->foreign ? request->foreign->offset : 0);
}

static via_status build_image(const via_vk_device *device, request *request,
                              via_vk_storage *storage)
{
    VkImageCreateInfo image;
    VIA_TRY(via_vk_image_plan(device, request->info, request->flags, &image));

    uint32_t families[VIA_VK_MAX_QUEUES];
    VkExternalMemoryImageCreateInfo external = {
        .sType = VK_STRUCTURE_TYPE_EXTERNAL_MEMORY_IMAGE_CREATE_INFO,
        .handleTypes = HANDLE_TYPE,
    };
    image.pNext = (request->flags & VIA_VK_EXPORTED) ? &external : NULL;
    image.queueFamilyIndexCount = image.pNext ? 0 : list_used_families(device, families);
    image.pQueueFamilyIndices = families;
    image.sharingMode =
        image.queueFamilyIndexCount > 1 ? VK_SHARING_MODE_CONCURRENT : VK_SHARING_MODE_EXCLUSIVE;

    VkImage created = NULL;
    VIA_TRY(VIA_VK(device->vk, vkCreateImage, device->info.device, &image, NULL, &created));
    storage->image = created;
    storage->image_usage = image.usage;

    device->vk->vkGetImageMemoryRequirements(device->info.device, created, &request->needs);
    VIA_TRY(allocate(device, request, storage));
    return VIA_VK(device->vk, vkBindImageMemory, device->info.device, created, storage->memory, 0);
}

via_status via_vk_storage_create(const via_vk_device *device, const via_resource_info *info,
                                 uint32_t flags, const via_foreign_memory *foreign,
                                 via_vk_storage *storage)
{
    request request = {.info = info, .flags = via_vk_flags_for(info, flags), .foreign = foreign};
    if (info->size > largest_heap(device))
        return report_too_large(device, info->size);
    VIA_TRY(
        (info->shape == VIA_SHAPE_BUFFER ? build_buffer : build_image)(device, &request, storage));

    via_vk_set_name(device, VK_OBJECT_TYPE_BUFFER, storage->buffer, info->label);
    via_vk_set_name(device, VK_OBJECT_TYPE_IMAGE, storage->image, info->label);
    via_vk_set_name(device, VK_OBJECT_TYPE_DEVICE_MEMORY, storage->memory, info->label);
    return VIA_OK;
}

via_status via_vk_storage_export(const via_vk_device *device, const via_vk_storage *storage,
                                 via_os_handle *handle)
{
    if (storage->foreign.type != VIA_OS_HANDLE_NONE)
        return duplicate(storage->foreign, handle);

    VkMemoryGetFdInfoKHR info = {
        .sType = VK_STRUCTURE_TYPE_MEMORY_GET_FD_INFO_KHR,
        .memory = storage->memory,
        .handleType = HANDLE_TYPE,
    };
    VIA_TRY(VIA_VK(device->vk, vkGetMemoryFdKHR, device->info.device, &info, &handle->fd));
    return via_os_handle_accept(handle);
}

via_status via_vk_storage_import(const via_vk_device *device, via_compute_side *compute,
                                 via_vk_storage *storage)
{
    via_os_handle handle = VIA_NO_OS_HANDLE;
    VIA_TRY(via_vk_storage_export(device, storage, &handle));
    via_status status = compute->ops->import->memory(compute, &handle, storage->memory_size,
                                                     !storage->suballocated, &storage->imported);
    via_os_handle_close(&handle);
    return status;
}

static void find_host_levels(const via_vk_device *device, const via_resource_info *info,
                             const via_vk_storage *storage, via_mapping *levels)
{
    levels->pointer = storage->host;
    for (uint32_t level = 0; storage->image && level < info->levels; level++) {
        VkImageSubresource first_layer = {via_vk_aspect(info->format), level, 0};
        VkSubresourceLayout layout;
        device->vk->vkGetImageSubresourceLayout(device->info.device, storage->image, &first_layer,
                                                &layout);

        via_mapping *mapping = &levels[level];
        mapping->pointer = (char *)storage->host + layout.offset;
        mapping->row_pitch = layout.rowPitch;
        mapping->slice_pitch = mapping->depth == 1           ? layout.rowPitch * mapping->height
                               : info->shape == VIA_SHAPE_3D ? layout.depthPitch
                                                             : layout.arrayPitch;
        mapping->size = (mapping->depth - 1) * mapping->slice_pitch +
                        (mapping->height - 1) * mapping->row_pitch +
                        via_level_of(info, level).row_size;
    }
}

via_status via_vk_storage_share(const via_vk_device *device, via_compute_side *compute,
                                const via_resource_info *info, via_vk_storage *storage,
                                via_mapping *levels)
{
    if (storage->host) {
        find_host_levels(device, info, storage, levels);
        return VIA_OK;
    }

    if (levels->pointer) /* the memory is the compute side's own */
        return VIA_OK;

    const via_import_ops *import = compute->ops->import;
    VIA_TRY(via_vk_storage_import(device, compute, storage));
    if (storage->buffer)
        return import->buffer(compute, storage->imported, storage->memory_size, &levels->pointer);

    /* The importer must know the usage that the image has, not the one that was asked for. */
    via_resource_info actual = *info;
    if (storage->image_usage & VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT)
        actual.usage |= VIA_USAGE_TARGET;
    return import->image(compute, storage->imported, 0, &actual, levels);
}

void via_vk_storage_unshare(via_compute_side *compute, const via_resource_info *info,
                            via_vk_storage *storage, via_mapping *levels)
{
    if (!storage->imported)
        return;

    if (storage->buffer)
        compute->ops->memory_destroy(compute, levels->pointer);
    else
        compute->ops->image->destroy(compute, info, levels, true);
    compute->ops->import->memory_destroy(compute, storage->imported);
    storage->imported = NULL;
}

void via_vk_storage_destroy(const via_vk_device *device, via_vk_storage *storage)
{
    device->vk->vkDestroyBuffer(device->info.device, storage->buffer, NULL);
    device->vk->vkDestroyImage(device->info.device, storage->image, NULL);
    device->vk->vkFreeMemory(device->info.device, storage->memory, NULL);
    via_os_handle_close(&storage->foreign);
    *storage = (via_vk_storage){0};
}
