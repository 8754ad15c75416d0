/* A shared semaphore is a timeline of Wine's and a fence of the model's, each of which follows the
 * other. A binary one counts its signals. */
#include "tests/model/win32/vulkan_driver.h"

#define MOST_ITEMS 512 /* waits or signals of a submit */
#define POLL_NS 50000000

typedef struct semaphore {
    vulkan_record base;
    VkDevice device;
    model_fence *fence;
    model_executor follower; /* of the queues' signals */
    bool imported;           /* only to make the signals that a faulted kernel never will */
} semaphore;

static void describe(VkPhysicalDevice device, const VkPhysicalDeviceExternalSemaphoreInfo *query,
                     VkExternalSemaphoreProperties *answer)
{
    (void)device;
    answer->externalSemaphoreFeatures = query->handleType == vulkan_handle_type()
                                            ? VK_EXTERNAL_SEMAPHORE_FEATURE_EXPORTABLE_BIT
                                            : 0;
}

static void follow_fence(void *user, uint64_t value)
{
    const semaphore *shared = user;
    VkSemaphoreSignalInfo info = {VK_STRUCTURE_TYPE_SEMAPHORE_SIGNAL_INFO, NULL,
                                  (VkSemaphore)shared->base.object, value};
    uint64_t reached = 0;
    (void)REAL(vkGetSemaphoreCounterValue)(shared->device, info.semaphore, &reached);
    if (value > reached)
        (void)REAL(vkSignalSemaphore)(shared->device, &info);
}

typedef struct expected_signal {
    semaphore *shared;
    uint64_t value;
} expected_signal;

static void follow_queue(void *arguments)
{
    const expected_signal *signal = arguments;
    semaphore *shared = signal->shared;
    VkSemaphore handle = (VkSemaphore)shared->base.object;
    VkSemaphoreWaitInfo info = {
        VK_STRUCTURE_TYPE_SEMAPHORE_WAIT_INFO, NULL, 0, 1, &handle, &signal->value};
    model_unlock();
    while (REAL(vkWaitSemaphores)(shared->device, &info, POLL_NS) == VK_TIMEOUT)
        RULE(!shared->follower.ending, "a semaphore is destroyed that a queue has yet to signal");
    model_lock();
    model_fence_set(shared->fence, VIA_MAX(signal->value, shared->fence->value));
}

static VkResult create(VkDevice device, const VkSemaphoreCreateInfo *theirs,
                       const VkAllocationCallbacks *allocator, VkSemaphore *handle)
{
    const VkExportSemaphoreCreateInfo *export =
        vulkan_find(theirs->pNext, VK_STRUCTURE_TYPE_EXPORT_SEMAPHORE_CREATE_INFO);
    const VkSemaphoreTypeCreateInfo *type =
        vulkan_find(theirs->pNext, VK_STRUCTURE_TYPE_SEMAPHORE_TYPE_CREATE_INFO);
    if (!export)
        return REAL(vkCreateSemaphore)(device, theirs, allocator, handle);
    RULE(export->handleTypes == vulkan_handle_type(),
         "a semaphore is made for a type of handle that the device lacks");

    VkSemaphoreTypeCreateInfo timeline = {VK_STRUCTURE_TYPE_SEMAPHORE_TYPE_CREATE_INFO, NULL,
                                          VK_SEMAPHORE_TYPE_TIMELINE,
                                          type ? type->initialValue : 0};
    VkResult result = REAL(vkCreateSemaphore)(
        device, &(VkSemaphoreCreateInfo){theirs->sType, &timeline, 0}, allocator, handle);
    if (result != VK_SUCCESS)
        return result;

    model_lock();
    semaphore *made = vulkan_record_add(*handle, sizeof *made, "a shared VkSemaphore");
    made->device = device;
    made->fence = model_fence_create(timeline.initialValue, true);
    made->fence->binary = !type || type->semaphoreType == VK_SEMAPHORE_TYPE_BINARY;
    made->fence->on_set = follow_fence;
    made->fence->user = made;
    model_unlock();
    return VK_SUCCESS;
}

static void destroy(VkDevice device, VkSemaphore handle, const VkAllocationCallbacks *allocator)
{
    model_lock();
    semaphore *gone = vulkan_record_find(handle);
    if (gone && !gone->imported) {
        model_executor_end(&gone->follower);
        gone->fence->on_set = NULL;
        model_forget_kmt(gone->fence);
    }
    if (gone) {
        model_release(gone->fence);
        vulkan_record_remove(&gone->base);
    }
    model_unlock();
    REAL(vkDestroySemaphore)(device, handle, allocator);
}

static VkResult export_semaphore(VkDevice device, const VkSemaphoreGetWin32HandleInfoKHR *info,
                                 HANDLE *handle)
{
    (void)device;
    model_lock();
    semaphore *shared = vulkan_record_find(info->semaphore);
    RULE(shared, "a semaphore is exported that was not made for that");
    *handle = vulkan_export(&shared->base, info->handleType, shared->fence,
                            shared->fence->binary ? KIND_OPAQUE_BINARY : KIND_OPAQUE_TIMELINE);
    model_unlock();
    return VK_SUCCESS;
}

static VkResult import_semaphore(VkDevice device, const VkImportSemaphoreWin32HandleInfoKHR *info)
{
    (void)device;
    RULE(info->handleType == vulkan_handle_type(), "a semaphore is imported by the wrong type");
    model_lock();
    semaphore *made = vulkan_record_add(info->semaphore, sizeof *made, "an imported VkSemaphore");
    made->imported = true;
    made->fence = model_open(info->handle, KIND_OPAQUE_BINARY, !model_option("kmt"));
    RULE(made->fence, "a semaphore is imported from a handle that is not a binary semaphore's");
    (void)model_hold(made->fence);
    model_unlock();
    return VK_SUCCESS;
}

/* Each such signal releases one wait, as on Linux. */
static bool signal_if_imported(VkSemaphore handle)
{
    model_lock();
    const semaphore *shared = vulkan_record_find(handle);
    bool imported = shared && shared->imported;
    if (imported)
        model_fence_set(shared->fence, shared->fence->value + 1);
    model_unlock();
    return imported;
}

static VkResult signal_from_host(VkDevice device, const VkSemaphoreSignalInfo *info)
{
    model_lock();
    const semaphore *shared = vulkan_record_find(info->semaphore);
    if (shared)
        model_fence_set(shared->fence, VIA_MAX(info->value, shared->fence->value));
    model_unlock();
    return shared ? VK_SUCCESS : REAL(vkSignalSemaphore)(device, info);
}

/* Holds a submit's wait or signal to the rules, and gives the value that Wine's timeline needs. */
static uint64_t note(VkSemaphore handle, bool signals, uint64_t value)
{
    model_lock();
    semaphore *shared = vulkan_record_find(handle);
    if (shared) {
        model_fence *fence = shared->fence;
        value = model_fence_next_value(fence, signals, value);
        RULE(signals == (value > fence->submitted), "a queue %s %llu when %llu is the last signal",
             signals ? "signals" : "waits for", value, fence->submitted);
        fence->submitted = VIA_MAX(fence->submitted, value);
        if (signals)
            model_queue(&shared->follower, follow_queue, &(expected_signal){shared, value},
                        sizeof(expected_signal));
        else if (model_option("drop-queue-waits"))
            value = 0;
    }
    model_unlock();
    return value;
}

static VkResult submit_one(VkQueue queue, VkSubmitInfo info, VkFence fence)
{
    if (info.signalSemaphoreCount == 1 && signal_if_imported(*info.pSignalSemaphores))
        info.signalSemaphoreCount = 0;

    const VkTimelineSemaphoreSubmitInfo *given =
        vulkan_find(info.pNext, VK_STRUCTURE_TYPE_TIMELINE_SEMAPHORE_SUBMIT_INFO);
    uint64_t waits[MOST_ITEMS];
    uint64_t signals[MOST_ITEMS];
    for (uint32_t i = 0; i < info.waitSemaphoreCount; i++)
        waits[i] =
            note(info.pWaitSemaphores[i], false,
                 given && i < given->waitSemaphoreValueCount ? given->pWaitSemaphoreValues[i] : 0);
    for (uint32_t i = 0; i < info.signalSemaphoreCount; i++)
        signals[i] = note(
            info.pSignalSemaphores[i], true,
            given && i < given->signalSemaphoreValueCount ? given->pSignalSemaphoreValues[i] : 0);

    VkTimelineSemaphoreSubmitInfo values = {VK_STRUCTURE_TYPE_TIMELINE_SEMAPHORE_SUBMIT_INFO,
                                            NULL,
                                            info.waitSemaphoreCount,
                                            waits,
                                            info.signalSemaphoreCount,
                                            signals};
    info.pNext = &values;
    return REAL(vkQueueSubmit)(queue, 1, &info, fence);
}

static VkResult submit(VkQueue queue, uint32_t count, const VkSubmitInfo *infos, VkFence fence)
{
    VkResult result = count == 0 ? REAL(vkQueueSubmit)(queue, 0, NULL, fence) : VK_SUCCESS;
    for (uint32_t i = 0; result == VK_SUCCESS && i < count; i++)
        result = submit_one(queue, infos[i], i + 1 == count ? fence : NULL);
    return result;
}

static const VkSemaphoreSubmitInfo *note_all(const VkSemaphoreSubmitInfo *theirs, uint32_t count,
                                             bool signals, VkSemaphoreSubmitInfo *ours)
{
    for (uint32_t i = 0; i < count; i++) {
        ours[i] = theirs[i];
        ours[i].value = note(theirs[i].semaphore, signals, theirs[i].value);
    }
    return ours;
}

static VkResult submit2(VkQueue queue, uint32_t count, const VkSubmitInfo2 *infos, VkFence fence)
{
    VkResult result = count == 0 ? REAL(vkQueueSubmit)(queue, 0, NULL, fence) : VK_SUCCESS;
    for (uint32_t i = 0; result == VK_SUCCESS && i < count; i++) {
        VkSemaphoreSubmitInfo waits[MOST_ITEMS];
        VkSemaphoreSubmitInfo signals[MOST_ITEMS];
        VkSubmitInfo2 info = infos[i];
        info.pWaitSemaphoreInfos =
            note_all(info.pWaitSemaphoreInfos, info.waitSemaphoreInfoCount, false, waits);
        info.pSignalSemaphoreInfos =
            note_all(info.pSignalSemaphoreInfos, info.signalSemaphoreInfoCount, true, signals);
        result = REAL(vkQueueSubmit2)(queue, 1, &info, i + 1 == count ? fence : NULL);
    }
    return result;
}

const vulkan_function vulkan_semaphore_functions[] = {
    {"vkGetPhysicalDeviceExternalSemaphoreProperties", describe},
    {"vkCreateSemaphore", create},
    {"vkDestroySemaphore", destroy},
    {"vkGetSemaphoreWin32HandleKHR", export_semaphore},
    {"vkImportSemaphoreWin32HandleKHR", import_semaphore},
    {"vkSignalSemaphore", signal_from_host},
    {"vkQueueSubmit", submit},
    {"vkQueueSubmit2", submit2},
    {"vkQueueSubmit2KHR", submit2},
    {0},
};
