#include "vk/driver/queue.h"

#include "os/clock.h"

via_status via_vk_queue_submit(const via_vk_table *vk, const via_vk_info *info, VkQueue queue,
                               const VkSubmitInfo *submit, VkFence fence)
{
    info->lock_queue(info->lock_user, queue);
    via_status status = VIA_VK(vk, vkQueueSubmit, queue, submit ? 1 : 0, submit, fence);
    info->unlock_queue(info->lock_user, queue);
    return status;
}

via_status via_vk_queue_submit2(const via_vk_table *vk, const via_vk_info *info, VkQueue queue,
                                const VkSubmitInfo2 *submit, VkFence fence)
{
    info->lock_queue(info->lock_user, queue);
    via_status status = VIA_VK(vk, vkQueueSubmit2, queue, 1, submit, fence);
    info->unlock_queue(info->lock_user, queue);
    return status;
}

/* A wait that runs out of memory is retried, because the queue may still be using the fence. */
static via_status await_fence(const via_vk_table *vk, VkDevice device, VkFence fence,
                              uint32_t timeout_ms)
{
    via_deadline deadline = via_deadline_after(timeout_ms);
    via_status status = VIA_OK;
    do
        status =
            VIA_VK(vk, vkWaitForFences, device, 1, &fence, VK_TRUE, timeout_ms * VIA_NS_PER_MS);
    while (status == VIA_ERROR_OUT_OF_MEMORY && via_deadline_pause(&deadline));
    return status;
}

via_status via_vk_queue_drain(const via_vk_table *vk, const via_vk_info *info, VkQueue queue,
                              uint32_t timeout_ms)
{
    VkFenceCreateInfo fence_info = {.sType = VK_STRUCTURE_TYPE_FENCE_CREATE_INFO};
    VkFence fence = NULL;
    VIA_TRY(VIA_VK(vk, vkCreateFence, info->device, &fence_info, NULL, &fence));

    via_status status = via_vk_queue_submit(vk, info, queue, NULL, fence);
    if (status == VIA_OK)
        status = await_fence(vk, info->device, fence, timeout_ms);

    /* A fence that a queue still holds may not be destroyed, so it is left to the device. */
    if (status == VIA_ERROR_TIMEOUT)
        return VIA_FAIL(status, "waited %u ms for a Vulkan queue to finish its work", timeout_ms);
    vk->vkDestroyFence(info->device, fence, NULL);
    return status;
}
