/* Vulkan buffers and images with memory of their own that the compute side can reach. */
#ifndef VIA_VK_EXPORTER_STORAGE_H
#define VIA_VK_EXPORTER_STORAGE_H

#include "interop/sides/compute_side.h"
#include "interop/sides/origin.h"
#include "vk/exporter/image.h"

typedef struct via_vk_storage {
    VkBuffer buffer;
    VkImage image;
    VkImageUsageFlags image_usage;
    VkDeviceMemory memory;
    VkDeviceSize memory_size;
    bool suballocated;     /* the memory is not a dedicated allocation */
    via_os_handle foreign; /* of memory that was imported, for further importers */
    void *host;            /* with VIA_VK_HOST_MAPPED */
    via_imported_memory *imported;
} via_vk_storage;

/* `flags` are via_vk_memory_flag bits. `foreign` is memory to import, or NULL. After a failure of
 * any of these, via_vk_storage_destroy frees what was made. */
via_status via_vk_storage_create(const via_vk_device *device, const via_resource_info *info,
                                 uint32_t flags, const via_foreign_memory *foreign,
                                 via_vk_storage *storage);
via_status via_vk_storage_export(const via_vk_device *device, const via_vk_storage *storage,
                                 via_os_handle *handle);

/* Has the compute side import the memory. */
via_status via_vk_storage_import(const via_vk_device *device, via_compute_side *compute,
                                 via_vk_storage *storage);

/* Fills `levels`, from the host's mapping or else by importing the memory. */
via_status via_vk_storage_share(const via_vk_device *device, via_compute_side *compute,
                                const via_resource_info *info, via_vk_storage *storage,
                                via_mapping *levels);

/* Undoes via_vk_storage_share. It comes before via_vk_storage_destroy. */
void via_vk_storage_unshare(via_compute_side *compute, const via_resource_info *info,
                            via_vk_storage *storage, via_mapping *levels);

void via_vk_storage_destroy(const via_vk_device *device, via_vk_storage *storage);

#endif
