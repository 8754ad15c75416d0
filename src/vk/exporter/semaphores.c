#include "vk/exporter/semaphores.h"

#include "os/clock.h"
#include "vk/device/second_device.h"

#define WAIT_SLICE_NS (100 * VIA_NS_PER_MS)

via_status via_vk_semaphore_export(const via_vk_device *device, VkSemaphore semaphore,
                                   via_os_handle known, via_os_handle *handle)
{
    if (known.type != VIA_OS_HANDLE_NONE)
        return via_os_handle_copy(known, handle);
    return via_vk_export_semaphore(device->vk, device->info.device, semaphore,
                                   device->semaphore_handle, handle);
}

via_status via_vk_semaphore_import(const via_vk_device *device, via_compute_side *compute,
                                   VkSemaphore semaphore, via_os_handle known, bool timeline,
                                   via_imported_semaphore **imported)
{
    via_os_handle handle = VIA_NO_OS_HANDLE;
    VIA_TRY(via_vk_semaphore_export(device, semaphore, known, &handle));
    via_status status = compute->ops->import->semaphore(compute, &handle, timeline, imported);
    via_os_handle_close(&handle);
    return status;
}

static via_status create_semaphore(via_semaphore_set *set, uint32_t index)
{
    via_vk_semaphores *semaphores = (via_vk_semaphores *)set;
    const via_vk_device *device = semaphores->device;
    bool shared = semaphores->kind != VIA_SEMAPHORES_DEFAULT;
    VkExportSemaphoreCreateInfo exported = {
        .sType = VK_STRUCTURE_TYPE_EXPORT_SEMAPHORE_CREATE_INFO,
        .handleTypes = device->info.semaphore_handle_type,
    };
    VkSemaphoreTypeCreateInfo type = {
        .sType = VK_STRUCTURE_TYPE_SEMAPHORE_TYPE_CREATE_INFO,
        .pNext = shared ? &exported : NULL,
        .semaphoreType = semaphores->kind == VIA_SEMAPHORES_BINARY ? VK_SEMAPHORE_TYPE_BINARY
                                                                   : VK_SEMAPHORE_TYPE_TIMELINE,
    };
    VkSemaphoreCreateInfo info = {.sType = VK_STRUCTURE_TYPE_SEMAPHORE_CREATE_INFO, .pNext = &type};

    VkSemaphore handle = semaphores->handles[index];
    if (!handle)
        VIA_TRY(VIA_VK(device->vk, vkCreateSemaphore, device->info.device, &info, NULL, &handle));
    semaphores->handles[index] = handle;
    if (!shared || semaphores->imported[index])
        return VIA_OK;

    via_os_handle *known = &semaphores->exported[index];
    if (device->semaphore_handle == VIA_OS_HANDLE_NT && known->type == VIA_OS_HANDLE_NONE)
        VIA_TRY(via_vk_semaphore_export(device, handle, *known, known));
    return via_vk_semaphore_import(device, semaphores->compute, handle, *known,
                                   semaphores->kind == VIA_SEMAPHORES_TIMELINE,
                                   &semaphores->imported[index]);
}

static via_status check_host_functions(via_vk_semaphores *semaphores)
{
    VkResult result = atomic_load(&semaphores->host_failure);
    if (result == VK_SUCCESS)
        return VIA_OK;
    return VIA_FAIL(VIA_ERROR_DEVICE_LOST, "a stream's wait or signal failed with %s",
                    via_vk_result_name(result));
}

static via_status reached(via_semaphore_set *set, uint32_t timeline, uint64_t *value)
{
    via_vk_semaphores *semaphores = (via_vk_semaphores *)set;
    const via_vk_device *device = semaphores->device;
    VIA_TRY(check_host_functions(semaphores));
    return VIA_VK(device->vk, vkGetSemaphoreCounterValue, device->info.device,
                  semaphores->handles[timeline], value);
}

typedef struct host_operation {
    via_vk_semaphores *semaphores;
    VkSemaphore timeline;
    uint64_t value;
} host_operation;

static void note_result(via_vk_semaphores *semaphores, VkResult result)
{
    if (result < VK_SUCCESS)
        atomic_store(&semaphores->host_failure, result);
}

static VkResult wait_from_host(const via_vk_device *device, VkSemaphore timeline, uint64_t value,
                               uint64_t limit_ns)
{
    VkSemaphoreWaitInfo info = {
        .sType = VK_STRUCTURE_TYPE_SEMAPHORE_WAIT_INFO,
        .semaphoreCount = 1,
        .pSemaphores = &timeline,
        .pValues = &value,
    };
    return device->vk->vkWaitSemaphores(device->info.device, &info, limit_ns);
}

/* A failure shows when the caller next reads the timeline. */
static void sleep_until(via_semaphore_set *set, via_sync_point sync_point, uint64_t until_ns)
{
    const via_vk_semaphores *semaphores = (via_vk_semaphores *)set;
    uint64_t now_ns = via_clock_ns();
    (void)wait_from_host(semaphores->device, semaphores->handles[sync_point.timeline],
                         sync_point.value, until_ns - VIA_MIN(now_ns, until_ns));
}

static void sleep_for_any(via_semaphore_set *set, const via_sync_list *list, uint64_t limit_ns)
{
    const via_vk_semaphores *semaphores = (via_vk_semaphores *)set;
    VkSemaphore handles[VIA_TIMELINES_OF_A_KIND];
    uint64_t values[VIA_TIMELINES_OF_A_KIND];
    for (uint32_t i = 0; i < list->count; i++) {
        handles[i] = semaphores->handles[list->items[i].timeline];
        values[i] = list->items[i].value;
    }

    VkSemaphoreWaitInfo info = {
        .sType = VK_STRUCTURE_TYPE_SEMAPHORE_WAIT_INFO,
        .flags = VK_SEMAPHORE_WAIT_ANY_BIT,
        .semaphoreCount = list->count,
        .pSemaphores = handles,
        .pValues = values,
    };
    (void)semaphores->device->vk->vkWaitSemaphores(semaphores->device->info.device, &info,
                                                   limit_ns);
}

/* Like a wait on the device, this has no limit of its own: the host's wait for the stream has. */
static void run_wait(const void *arguments)
{
    const host_operation *operation = arguments;
    via_vk_semaphores *semaphores = operation->semaphores;
    VkResult result = VK_TIMEOUT;
    while (result == VK_TIMEOUT && !atomic_load(&semaphores->abandoned))
        result = wait_from_host(semaphores->device, operation->timeline, operation->value,
                                WAIT_SLICE_NS);
    note_result(semaphores, result);
}

static VkResult signal_from_host(const via_vk_semaphores *semaphores, VkSemaphore timeline,
                                 uint64_t value)
{
    VkSemaphoreSignalInfo info = {
        .sType = VK_STRUCTURE_TYPE_SEMAPHORE_SIGNAL_INFO,
        .semaphore = timeline,
        .value = value,
    };
    return semaphores->device->vk->vkSignalSemaphore(semaphores->device->info.device, &info);
}

static void run_signal(const void *arguments)
{
    const host_operation *operation = arguments;
    if (!atomic_load(&operation->semaphores->abandoned))
        note_result(operation->semaphores,
                    signal_from_host(operation->semaphores, operation->timeline, operation->value));
}

via_status via_vk_semaphores_queue_on_host(via_vk_semaphores *semaphores, VkSemaphore timeline,
                                           bool signal, uint64_t value, via_stream stream)
{
    VIA_TRY(check_host_functions(semaphores));
    host_operation operation = {semaphores, timeline, value};
    return semaphores->compute->ops->stream_call(
        semaphores->compute, stream, signal ? run_signal : run_wait, &operation, sizeof operation);
}

static via_status stream_wait(via_semaphore_set *set, via_stream stream, via_sync_point sync_point)
{
    via_vk_semaphores *semaphores = (via_vk_semaphores *)set;
    if (semaphores->proxy)
        return via_timeline_proxy_wait(semaphores->proxy, stream, sync_point);
    if (semaphores->kind == VIA_SEMAPHORES_DEFAULT)
        return via_vk_semaphores_queue_on_host(semaphores, semaphores->handles[sync_point.timeline],
                                               false, sync_point.value, stream);
    return semaphores->compute->ops->import->wait(
        semaphores->compute, semaphores->imported[sync_point.timeline], sync_point.value, stream);
}

static via_status stream_signal(via_semaphore_set *set, via_stream stream,
                                via_sync_point sync_point)
{
    via_vk_semaphores *semaphores = (via_vk_semaphores *)set;
    if (semaphores->kind == VIA_SEMAPHORES_DEFAULT)
        return via_vk_semaphores_queue_on_host(semaphores, semaphores->handles[sync_point.timeline],
                                               true, sync_point.value, stream);
    return semaphores->compute->ops->import->signal(
        semaphores->compute, semaphores->imported[sync_point.timeline], sync_point.value, stream);
}

void via_vk_semaphores_poll(via_vk_semaphores *semaphores, const via_ledger *ledger)
{
    if (via_ledger_is_binary(ledger))
        return;
    for (uint32_t timeline = VIA_TIMELINE_QUEUE; timeline < ledger->count;
         timeline += VIA_TIMELINE_KINDS) {
        uint64_t value = 0;
        if (!via_ledger_reached(ledger, via_ledger_latest(ledger, timeline)))
            (void)reached(&semaphores->base, timeline, &value);
    }
}

static void force_timeline(const via_vk_semaphores *semaphores, const via_ledger *ledger,
                           uint32_t timeline)
{
    const via_vk_device *device = semaphores->device;
    uint64_t pending = ledger->timelines[timeline].submitted;
    uint64_t value = 0;
    if (!semaphores->handles[timeline])
        return;
    VkResult result = device->vk->vkGetSemaphoreCounterValue(device->info.device,
                                                             semaphores->handles[timeline], &value);
    if (result != VK_ERROR_DEVICE_LOST && value < pending)
        (void)signal_from_host(semaphores, semaphores->handles[timeline], pending);
}

/* Each queued wait takes a signal of its own. The ledger may not have seen the last ones that were
 * made, and nothing waits for those that are too many. */
static void force_binary(const via_vk_semaphores *semaphores, const via_ledger *ledger,
                         uint32_t timeline, const via_vk_device *second)
{
    const via_timeline *state = &ledger->timelines[timeline];
    via_os_handle handle = VIA_NO_OS_HANDLE;
    if (semaphores->handles[timeline] && state->reached < state->submitted &&
        via_vk_semaphore_export(semaphores->device, semaphores->handles[timeline],
                                semaphores->exported[timeline], &handle) == VIA_OK)
        (void)via_vk_second_device_signal(second, &handle, state->submitted - state->reached);
    via_os_handle_close(&handle);
}

static void release(via_semaphore_set *set, const via_ledger *ledger)
{
    const via_vk_semaphores *semaphores = (via_vk_semaphores *)set;
    bool binary = via_ledger_is_binary(ledger);
    via_vk_device second;
    if (binary && via_vk_second_device_open(semaphores->device, &second) != VIA_OK)
        return;

    for (uint32_t timeline = 0; timeline < ledger->count; timeline++) {
        if (via_timeline_side(timeline) != VIA_SIDE_COMPUTE)
            continue;
        if (binary)
            force_binary(semaphores, ledger, timeline, &second);
        else
            force_timeline(semaphores, ledger, timeline);
    }
    if (binary)
        via_vk_second_device_close(&second);
}

void via_vk_semaphores_abandon(via_vk_semaphores *semaphores, const via_ledger *ledger)
{
    atomic_store(&semaphores->abandoned, true);
    if (via_ledger_is_binary(ledger))
        return;

    for (uint32_t timeline = 0; timeline < ledger->count; timeline++)
        force_timeline(semaphores, ledger, timeline);
}

via_status via_vk_semaphores_create(const via_vk_device *device, via_compute_side *compute,
                                    via_semaphores kind, via_vk_semaphores *semaphores)
{
    static const via_semaphore_ops ops = {
        .create = create_semaphore,
        .reached = reached,
        .sleep = sleep_until,
        .wait = stream_wait,
        .signal = stream_signal,
        .release = release,
    };
    semaphores->base.ops = &ops;
    semaphores->device = device;
    semaphores->compute = compute;
    semaphores->kind = kind;

    if (kind != VIA_SEMAPHORES_DEFAULT || !compute->ops->host_wait)
        return VIA_OK;
    return via_timeline_proxy_create(compute, &semaphores->base, sleep_for_any, &semaphores->proxy);
}

void via_vk_semaphores_destroy(via_vk_semaphores *semaphores)
{
    const via_vk_device *device = semaphores->device;
    via_compute_side *compute = semaphores->compute;
    via_timeline_proxy_destroy(semaphores->proxy);

    for (uint32_t index = 0; index < VIA_TIMELINES; index++) {
        if (semaphores->imported[index])
            compute->ops->import->semaphore_destroy(compute, semaphores->imported[index]);
        if (semaphores->handles[index])
            device->vk->vkDestroySemaphore(device->info.device, semaphores->handles[index], NULL);
        via_os_handle_close(&semaphores->exported[index]);
    }
}
