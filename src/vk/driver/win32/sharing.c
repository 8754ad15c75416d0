#include "vk/driver/sharing.h"

#include "os/win32/win32.h"

#include <vulkan/vulkan_win32.h>

/* These are not in the table, whose every user would then need Windows's header. */
#define CALL(vk, name, device, ...)                                                                \
    via_vk_check(((PFN_##name)(vk)->vkGetDeviceProcAddr(device, #name))(device, __VA_ARGS__), #name)

via_status via_vk_export_memory(const via_vk_table *vk, VkDevice device, VkDeviceMemory memory,
                                via_os_handle_type type, via_os_handle *handle)
{
    VkMemoryGetWin32HandleInfoKHR info = {VK_STRUCTURE_TYPE_MEMORY_GET_WIN32_HANDLE_INFO_KHR, NULL,
                                          memory, via_vk_memory_type_of(type)};
    VIA_TRY(CALL(vk, vkGetMemoryWin32HandleKHR, device, &info, &handle->win32));
    handle->type = type;
    return via_os_handle_accept(handle);
}

via_status via_vk_export_semaphore(const via_vk_table *vk, VkDevice device, VkSemaphore semaphore,
                                   via_os_handle_type type, via_os_handle *handle)
{
    VkSemaphoreGetWin32HandleInfoKHR info = {VK_STRUCTURE_TYPE_SEMAPHORE_GET_WIN32_HANDLE_INFO_KHR,
                                             NULL, semaphore, via_vk_semaphore_type_of(type)};
    VIA_TRY(CALL(vk, vkGetSemaphoreWin32HandleKHR, device, &info, &handle->win32));
    handle->type = type;
    return via_os_handle_accept(handle);
}

via_status via_vk_import_memory(const via_vk_table *vk, VkDevice device, VkMemoryAllocateInfo info,
                                via_os_handle handle, VkDeviceMemory *memory)
{
    VkImportMemoryWin32HandleInfoKHR imported = {
        VK_STRUCTURE_TYPE_IMPORT_MEMORY_WIN32_HANDLE_INFO_KHR, info.pNext,
        via_vk_memory_type_of(handle.type), handle.win32, NULL};
    info.pNext = &imported;
    return VIA_VK(vk, vkAllocateMemory, device, &info, NULL, memory);
}

via_status via_vk_import_semaphore(const via_vk_table *vk, VkDevice device, VkSemaphore semaphore,
                                   via_os_handle *handle)
{
    VkImportSemaphoreWin32HandleInfoKHR info = {
        .sType = VK_STRUCTURE_TYPE_IMPORT_SEMAPHORE_WIN32_HANDLE_INFO_KHR,
        .semaphore = semaphore,
        .handleType = via_vk_semaphore_type_of(handle->type),
        .handle = handle->win32};
    return CALL(vk, vkImportSemaphoreWin32HandleKHR, device, &info);
}
