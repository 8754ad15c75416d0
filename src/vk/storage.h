/* Vulkan buffers with memory of their own that the compute side can reach. */
#ifndef VIA_VK_STORAGE_H
#define VIA_VK_STORAGE_H

#include "interop/compute_side.h"
#include "vk/device.h"

typedef enum via_vk_memory_flag {
    VIA_VK_EXPORTED = 1 << 0,
    VIA_VK_HOST_MAPPED = 1 << 1,
} via_vk_memory_flag;

typedef struct via_vk_storage {
    VkBuffer buffer;
    VkDeviceMemory memory;
    VkDeviceSize memory_size;
    void *host; /* with VIA_VK_HOST_MAPPED */
    via_imported_memory *imported;
    void *imported_pointer;
} via_vk_storage;

/* After a failure of any of these, via_vk_storage_destroy frees what was made. */
via_status via_vk_storage_create_buffer(const via_vk_device *device, size_t size, uint32_t usage,
                                        uint32_t flags, via_vk_storage *storage);
via_status via_vk_storage_export(const via_vk_device *device, const via_vk_storage *storage,
                                 via_os_handle *handle);
via_status via_vk_storage_import(const via_vk_device *device, via_compute_side *compute,
                                 via_vk_storage *storage);

void via_vk_storage_destroy(const via_vk_device *device, via_compute_side *compute,
                            via_vk_storage *storage);

#endif
