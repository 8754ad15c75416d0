/* Exporting and importing Vulkan's objects by the operating system's handles. */
#ifndef VIA_VK_DRIVER_SHARING_H
#define VIA_VK_DRIVER_SHARING_H

#include "os/handle.h"
#include "vk/driver/table.h"

#define VIA_VK_MEMORY_EXTENSION "VK_KHR_external_memory_" VIA_OS_HANDLE_SUFFIX
#define VIA_VK_SEMAPHORE_EXTENSION "VK_KHR_external_semaphore_" VIA_OS_HANDLE_SUFFIX

static inline VkExternalMemoryHandleTypeFlagBits via_vk_memory_type_of(via_os_handle_type type)
{
    return type == VIA_OS_HANDLE_KMT  ? VK_EXTERNAL_MEMORY_HANDLE_TYPE_OPAQUE_WIN32_KMT_BIT
           : type == VIA_OS_HANDLE_NT ? VK_EXTERNAL_MEMORY_HANDLE_TYPE_OPAQUE_WIN32_BIT
                                      : VK_EXTERNAL_MEMORY_HANDLE_TYPE_OPAQUE_FD_BIT;
}

static inline VkExternalSemaphoreHandleTypeFlagBits
via_vk_semaphore_type_of(via_os_handle_type type)
{
    return type == VIA_OS_HANDLE_KMT  ? VK_EXTERNAL_SEMAPHORE_HANDLE_TYPE_OPAQUE_WIN32_KMT_BIT
           : type == VIA_OS_HANDLE_NT ? VK_EXTERNAL_SEMAPHORE_HANDLE_TYPE_OPAQUE_WIN32_BIT
                                      : VK_EXTERNAL_SEMAPHORE_HANDLE_TYPE_OPAQUE_FD_BIT;
}

/* The caller owns the handle. Vulkan allows only one export of an object as an NT handle, so keep
 * that one if there may be more importers. */
via_status via_vk_export_memory(const via_vk_table *vk, VkDevice device, VkDeviceMemory memory,
                                via_os_handle_type type, via_os_handle *handle);
via_status via_vk_export_semaphore(const via_vk_table *vk, VkDevice device, VkSemaphore semaphore,
                                   via_os_handle_type type, via_os_handle *handle);

/* Allocates from `handle`, which stays the caller's. */
via_status via_vk_import_memory(const via_vk_table *vk, VkDevice device, VkMemoryAllocateInfo info,
                                via_os_handle handle, VkDeviceMemory *memory);

/* The semaphore takes the handle's payload. Close the handle afterwards. */
via_status via_vk_import_semaphore(const via_vk_table *vk, VkDevice device, VkSemaphore semaphore,
                                   via_os_handle *handle);

#endif
