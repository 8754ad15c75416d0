/* Follows each semaphore's waits and signals, to find a wait that came before its signal. */
#include "tests/swapchain/layer.h"

#include <pthread.h>
#include <stdlib.h>

#define MOST_SEMAPHORES 256

/* The values of a binary semaphore stay 0. */
typedef struct history {
    VkSemaphore semaphore;
    uint64_t awaited;
    uint64_t signalled;
    bool exported;
} history;

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static history histories[MOST_SEMAPHORES];

static history *find(VkSemaphore semaphore)
{
    for (size_t i = 0; i < VIA_COUNT(histories); i++) {
        if (histories[i].semaphore == semaphore)
            return &histories[i];
    }
    return NULL;
}

static void note(history event)
{
    pthread_mutex_lock(&lock);
    history *known = find(event.semaphore);
    known = known ? known : find(NULL);
    if (!known)
        abort();
    *known =
        (history){event.semaphore, VIA_MAX(known->awaited, event.awaited),
                  VIA_MAX(known->signalled, event.signalled), known->exported || event.exported};
    pthread_mutex_unlock(&lock);
}

bool display_awaits_missing_signal(void)
{
    bool missing = false;
    pthread_mutex_lock(&lock);
    for (size_t i = 0; i < VIA_COUNT(histories); i++)
        missing |= !histories[i].exported && histories[i].awaited > histories[i].signalled;
    pthread_mutex_unlock(&lock);
    return missing;
}

static void note_submit(const VkSubmitInfo *submit)
{
    const VkTimelineSemaphoreSubmitInfo *values = submit->pNext;
    while (values && values->sType != VK_STRUCTURE_TYPE_TIMELINE_SEMAPHORE_SUBMIT_INFO)
        values = values->pNext;

    for (uint32_t i = 0; values && i < values->waitSemaphoreValueCount; i++)
        note((history){submit->pWaitSemaphores[i], .awaited = values->pWaitSemaphoreValues[i]});
    for (uint32_t i = 0; values && i < values->signalSemaphoreValueCount; i++)
        note((history){submit->pSignalSemaphores[i],
                       .signalled = values->pSignalSemaphoreValues[i]});
}

static VkResult queue_submit(VkQueue queue, uint32_t count, const VkSubmitInfo *submits,
                             VkFence fence)
{
    if (display.settings.submit_result != VK_SUCCESS && layer_image_is_acquired())
        return display.settings.submit_result;

    for (uint32_t i = 0; i < count; i++)
        note_submit(&submits[i]);
    return layer_kit.vk.vkQueueSubmit(queue, count, submits, fence);
}

static VkResult signal_semaphore(VkDevice device, const VkSemaphoreSignalInfo *info)
{
    note((history){info->semaphore, .signalled = info->value});
    return layer_kit.vk.vkSignalSemaphore(device, info);
}

static VkResult export_semaphore(VkDevice device, const VkSemaphoreGetFdInfoKHR *info, int *fd)
{
    note((history){info->semaphore, .exported = true});
    return layer_kit.vk.vkGetSemaphoreFdKHR(device, info, fd);
}

static void destroy_semaphore(VkDevice device, VkSemaphore semaphore,
                              const VkAllocationCallbacks *allocator)
{
    pthread_mutex_lock(&lock);
    history *known = find(semaphore);
    if (known)
        *known = (history){0};
    pthread_mutex_unlock(&lock);
    layer_kit.vk.vkDestroySemaphore(device, semaphore, allocator);
}

const layer_function layer_signal_functions[] = {
    LAYER_FUNCTION(vkQueueSubmit, queue_submit),
    LAYER_FUNCTION(vkSignalSemaphore, signal_semaphore),
    LAYER_FUNCTION(vkGetSemaphoreFdKHR, export_semaphore),
    LAYER_FUNCTION(vkDestroySemaphore, destroy_semaphore),
    {0},
};
