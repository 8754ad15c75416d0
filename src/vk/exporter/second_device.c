#include "vk/exporter/second_device.h"

#define SIGNAL_LIMIT_MS 500

static via_status signal_once(const via_vk_device *second, VkSemaphore semaphore)
{
    VIA_TRY(via_vk_device_signal(second, semaphore));
    return via_vk_device_drain(second, SIGNAL_LIMIT_MS);
}

static via_status signal_timeline(const via_vk_semaphores *semaphores, uint32_t timeline,
                                  uint64_t count, const via_vk_device *second)
{
    VkSemaphoreCreateInfo info = {.sType = VK_STRUCTURE_TYPE_SEMAPHORE_CREATE_INFO};
    VkSemaphore semaphore = NULL;
    via_os_handle handle = VIA_NO_OS_HANDLE;
    VIA_TRY(VIA_VK(second->vk, vkCreateSemaphore, second->info.device, &info, NULL, &semaphore));

    via_status status = via_vk_semaphore_export(semaphores->device, semaphores->handles[timeline],
                                                semaphores->exported[timeline], &handle);
    if (status == VIA_OK)
        status = via_vk_import_semaphore(second->vk, second->info.device, semaphore, &handle);
    for (uint64_t i = 0; status == VIA_OK && i < count; i++)
        status = signal_once(second, semaphore);

    via_os_handle_close(&handle);
    second->vk->vkDestroySemaphore(second->info.device, semaphore, NULL);
    return status;
}

/* Each queued wait takes a signal of its own. The ledger may not have seen the last ones that were
 * made, and nothing waits for those that are too many. */
static uint64_t count_missing(const via_vk_semaphores *semaphores, const via_ledger *ledger,
                              uint32_t timeline)
{
    const via_timeline *state = &ledger->timelines[timeline];
    bool signals = via_timeline_side(timeline) == VIA_SIDE_COMPUTE && semaphores->handles[timeline];
    return signals ? state->submitted - VIA_MIN(state->reached, state->submitted) : 0;
}

via_status via_vk_signal_from_second_device(const via_vk_semaphores *semaphores,
                                            const via_ledger *ledger)
{
    const via_vk_device *first = semaphores->device;
    via_vk_instance borrowed = first->instance;
    via_vk_device_capabilities capabilities = {.handle = first->info.physical_device,
                                               .semaphore_handle = first->semaphore_handle};
    via_vk_device second;
    VIA_TRY(via_vk_device_open(&borrowed, &(via_vk_desc){0}, &capabilities, &second));

    via_status status = VIA_OK;
    for (uint32_t timeline = 0; status == VIA_OK && timeline < ledger->count; timeline++) {
        uint64_t count = count_missing(semaphores, ledger, timeline);
        if (count != 0)
            status = signal_timeline(semaphores, timeline, count, &second);
    }
    second.vk->vkDestroyDevice(second.info.device, NULL);
    return status;
}
