#include "vk/driver/sharing.h"

#include <sys/stat.h>
#include <unistd.h>

via_status via_vk_export_memory(const via_vk_table *vk, VkDevice device, VkDeviceMemory memory,
                                via_os_handle_type type, via_os_handle *handle)
{
    VkMemoryGetFdInfoKHR info = {VK_STRUCTURE_TYPE_MEMORY_GET_FD_INFO_KHR, NULL, memory,
                                 via_vk_memory_type_of(type)};
    VIA_TRY(VIA_VK(vk, vkGetMemoryFdKHR, device, &info, &handle->fd));
    return via_os_handle_accept(handle);
}

via_status via_vk_export_semaphore(const via_vk_table *vk, VkDevice device, VkSemaphore semaphore,
                                   via_os_handle_type type, via_os_handle *handle)
{
    VkSemaphoreGetFdInfoKHR info = {VK_STRUCTURE_TYPE_SEMAPHORE_GET_FD_INFO_KHR, NULL, semaphore,
                                    via_vk_semaphore_type_of(type)};
    VIA_TRY(VIA_VK(vk, vkGetSemaphoreFdKHR, device, &info, &handle->fd));
    return via_os_handle_accept(handle);
}

/* lavapipe (Mesa 22.3) closes a descriptor that it refuses, and its number may then be reused. */
static bool is_still_open(int copy, int original)
{
    struct stat files[2];
    return fstat(copy, &files[0]) == 0 && fstat(original, &files[1]) == 0 &&
           files[0].st_dev == files[1].st_dev && files[0].st_ino == files[1].st_ino;
}

/* The driver takes a descriptor over, so it gets a duplicate. */
via_status via_vk_import_memory(const via_vk_table *vk, VkDevice device, VkMemoryAllocateInfo info,
                                via_os_handle handle, VkDeviceMemory *memory)
{
    via_os_handle copy;
    VIA_TRY(via_os_handle_copy(handle, &copy));
    VkImportMemoryFdInfoKHR imported = {VK_STRUCTURE_TYPE_IMPORT_MEMORY_FD_INFO_KHR, info.pNext,
                                        via_vk_memory_type_of(copy.type), copy.fd};
    info.pNext = &imported;

    /* lavapipe seeks and reads, and a duplicate shares its position with the caller's file. */
    off_t position = lseek(handle.fd, 0, SEEK_CUR);
    via_status status = VIA_VK(vk, vkAllocateMemory, device, &info, NULL, memory);
    if (position >= 0 && lseek(handle.fd, 0, SEEK_CUR) != position)
        (void)lseek(handle.fd, position, SEEK_SET);
    if (status != VIA_OK && is_still_open(copy.fd, handle.fd))
        via_os_handle_close(&copy);
    return status;
}

via_status via_vk_import_semaphore(const via_vk_table *vk, VkDevice device, VkSemaphore semaphore,
                                   via_os_handle *handle)
{
    VkImportSemaphoreFdInfoKHR info = {.sType = VK_STRUCTURE_TYPE_IMPORT_SEMAPHORE_FD_INFO_KHR,
                                       .semaphore = semaphore,
                                       .handleType = via_vk_semaphore_type_of(handle->type),
                                       .fd = handle->fd};
    VIA_TRY(VIA_VK(vk, vkImportSemaphoreFdKHR, device, &info));
    *handle = VIA_NO_OS_HANDLE; /* the driver has taken it over */
    return VIA_OK;
}
