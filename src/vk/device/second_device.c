#include "vk/device/second_device.h"

#define SIGNAL_LIMIT_MS 500

via_status via_vk_second_device_open(const via_vk_device *first, via_vk_device *second)
{
    via_vk_instance borrowed = first->instance;
    via_vk_device_capabilities capabilities = {.handle = first->info.physical_device,
                                               .semaphore_handle = first->semaphore_handle};
    return via_vk_device_open(&borrowed, &(via_vk_desc){0}, &capabilities, second);
}

void via_vk_second_device_close(const via_vk_device *second)
{
    second->vk->vkDestroyDevice(second->info.device, NULL);
}

via_status via_vk_second_device_signal(const via_vk_device *second, via_os_handle *handle,
                                       uint64_t count)
{
    VkSemaphoreCreateInfo info = {.sType = VK_STRUCTURE_TYPE_SEMAPHORE_CREATE_INFO};
    VkSemaphore semaphore = NULL;
    VIA_TRY(VIA_VK(second->vk, vkCreateSemaphore, second->info.device, &info, NULL, &semaphore));

    via_status status = via_vk_import_semaphore(second->vk, second->info.device, semaphore, handle);
    for (uint64_t i = 0; status == VIA_OK && i < count; i++) {
        status = via_vk_device_signal(second, semaphore);
        if (status == VIA_OK)
            status = via_vk_device_drain(second, SIGNAL_LIMIT_MS);
    }
    second->vk->vkDestroySemaphore(second->info.device, semaphore, NULL);
    return status;
}
