#include "vk/device/device.h"

#include "base/text.h"
#include "vk/device/features.h"

static via_mutex *lock_of(via_vk_device *device, VkQueue queue)
{
    uint32_t index = 0;
    while (index + 1 < device->queue_count && device->queues[index].queue != queue)
        index++;
    return &device->queue_locks[index];
}

static void lock_queue(void *device, VkQueue queue)
{
    via_mutex_lock(lock_of(device, queue));
}

static void unlock_queue(void *device, VkQueue queue)
{
    via_mutex_unlock(lock_of(device, queue));
}

typedef struct name_list {
    const char *names[VIA_VK_MAX_EXTENSIONS];
    uint32_t count;
} name_list;

static void add_name(name_list *list, const char *name)
{
    if (!via_text_listed(name, list->names, list->count))
        list->names[list->count++] = name;
}

/* Vulkan 1.3 requires synchronization2, and before that it is an extension. */
static bool add_synchronization2(const via_vk_device *device,
                                 const via_vk_device_capabilities *capabilities, name_list *list)
{
    if (VK_MAKE_API_VERSION(0, capabilities->major, capabilities->minor, 0) >= VK_API_VERSION_1_3)
        return true;
    if (!via_vk_has_extension(device->vk, capabilities->handle,
                              VK_KHR_SYNCHRONIZATION_2_EXTENSION_NAME))
        return false;
    add_name(list, VK_KHR_SYNCHRONIZATION_2_EXTENSION_NAME);
    return true;
}

static via_status list_extensions(const via_vk_device *device, const via_vk_desc *desc,
                                  const via_vk_device_capabilities *capabilities, name_list *list)
{
    for (uint32_t i = 0; i < desc->device_extension_count; i++) {
        const char *name = desc->device_extensions[i];
        if (!via_vk_has_extension(device->vk, capabilities->handle, name))
            return VIA_FAIL(VIA_ERROR_MISSING_EXTENSION, "%s lacks %s", capabilities->name, name);
        add_name(list, name);
    }

    if (capabilities->memory_handle)
        add_name(list, VIA_VK_MEMORY_EXTENSION);
    if (capabilities->semaphore_handle)
        add_name(list, VIA_VK_SEMAPHORE_EXTENSION);
    return VIA_OK;
}

static VkDeviceQueueCreateInfo one_queue(uint32_t family)
{
    static const float priority = 1.0F;
    return (VkDeviceQueueCreateInfo){
        .sType = VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO,
        .queueFamilyIndex = family,
        .queueCount = 1,
        .pQueuePriorities = &priority,
    };
}

static via_status create_device(via_vk_device *device, const via_vk_desc *desc,
                                const via_vk_device_capabilities *capabilities)
{
    name_list extensions = {0};
    VIA_TRY(list_extensions(device, desc, capabilities, &extensions));
    device->synchronization2 = add_synchronization2(device, capabilities, &extensions);

    /* The caller draws with this device too, so it gets every core feature that costs nothing. */
    VkPhysicalDeviceVulkan12Features offered = {
        .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_2_FEATURES};
    VkPhysicalDeviceFeatures2 features = {.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_FEATURES_2,
                                          .pNext = &offered};
    device->vk->vkGetPhysicalDeviceFeatures2(capabilities->handle, &features);
    features.features.robustBufferAccess = VK_FALSE;
    device->addresses = offered.bufferDeviceAddress;
    VkPhysicalDeviceSynchronization2Features synchronization2 = {
        VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SYNCHRONIZATION_2_FEATURES, NULL, VK_TRUE};
    VkPhysicalDeviceVulkan12Features newer_features = {
        .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_2_FEATURES,
        .pNext = device->synchronization2 ? &synchronization2 : NULL,
        .timelineSemaphore = VK_TRUE,
        .bufferDeviceAddress = offered.bufferDeviceAddress,
    };

    VkDeviceQueueCreateInfo queues[] = {one_queue(device->families.graphics),
                                        one_queue(device->families.copy)};
    VkDeviceCreateInfo info = {
        .sType = VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO,
        .pNext = &newer_features,
        .queueCreateInfoCount = capabilities->copy_lane ? 2 : 1,
        .pQueueCreateInfos = queues,
        .enabledExtensionCount = extensions.count,
        .ppEnabledExtensionNames = extensions.names,
        .pEnabledFeatures = &features.features,
    };
    VkDevice handle = NULL;
    VIA_TRY(VIA_VK(device->vk, vkCreateDevice, capabilities->handle, &info, NULL, &handle));
    device->info.device = handle;
    via_vk_table_load_device(&device->instance.vk, handle);

    for (; device->queue_count < info.queueCreateInfoCount; device->queue_count++) {
        via_vk_queue *queue = &device->queues[device->queue_count];
        queue->family = queues[device->queue_count].queueFamilyIndex;
        device->vk->vkGetDeviceQueue(handle, queue->family, 0, &queue->queue);
    }
    return VIA_OK;
}

static via_status adopt_device(via_vk_device *device, const via_vk_desc *desc)
{
    device->info.device = desc->device;
    device->addresses = desc->device_address;
    device->synchronization2 = !desc->device_create_info ||
                               via_vk_enabled_features(desc->device_create_info).synchronization2;
    via_vk_table_load_device(&device->instance.vk, desc->device);
    if (!device->vk->vkGetSemaphoreCounterValue)
        return VIA_FAIL(VIA_ERROR_UNSUPPORTED, "the adopted device has no timeline semaphores; "
                                               "create its instance with apiVersion 1.2 or later");

    for (; device->queue_count < desc->queue_count; device->queue_count++) {
        via_vk_queue queue = desc->queues[device->queue_count];
        if (!queue.queue || queue.family >= device->families.count)
            return VIA_FAIL(VIA_ERROR_INVALID_ARGUMENT,
                            "via_vk_desc.queues[%u] is NULL, or its family does not exist",
                            device->queue_count);
        device->queues[device->queue_count] = queue;
    }
    return VIA_OK;
}

static void assign_queues(via_vk_device *device)
{
    via_vk_info *info = &device->info;
    info->graphics = device->queues[0];

    for (uint32_t i = device->queue_count; i-- > 0;) {
        VkQueueFlags flags = device->families.flags[device->queues[i].family];
        if (flags & VK_QUEUE_GRAPHICS_BIT)
            info->graphics = device->queues[i];
        else if ((flags & VK_QUEUE_TRANSFER_BIT) && !(flags & VK_QUEUE_COMPUTE_BIT))
            info->copy = device->queues[i];
    }
    if (!info->copy.queue)
        info->copy = info->graphics;
}

static void read_properties(via_vk_device *device)
{
    VkPhysicalDeviceTimelineSemaphoreProperties timelines = {
        .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_TIMELINE_SEMAPHORE_PROPERTIES,
    };
    VkPhysicalDeviceMaintenance3Properties limits = {
        .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_MAINTENANCE_3_PROPERTIES,
        .pNext = &timelines,
    };
    VkPhysicalDeviceProperties2 properties = {
        .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PROPERTIES_2,
        .pNext = &limits,
    };
    device->vk->vkGetPhysicalDeviceProperties2(device->info.physical_device, &properties);
    device->vk->vkGetPhysicalDeviceMemoryProperties(device->info.physical_device, &device->memory);
    device->largest_allocation = limits.maxMemoryAllocationSize;
    device->largest_timeline_step = timelines.maxTimelineSemaphoreValueDifference;
}

static void describe_handles(const via_vk_device_capabilities *capabilities, via_vk_device *device)
{
    device->memory_handle = capabilities->memory_handle;
    device->semaphore_handle = capabilities->semaphore_handle;
    if (device->memory_handle)
        device->info.memory_handle_type = via_vk_memory_type_of(device->memory_handle);
    if (device->semaphore_handle)
        device->info.semaphore_handle_type = via_vk_semaphore_type_of(device->semaphore_handle);
}

via_status via_vk_device_open(via_vk_instance *instance, const via_vk_desc *desc,
                              const via_vk_device_capabilities *capabilities, via_vk_device *device)
{
    *device = (via_vk_device){.instance = *instance, .vk = &device->instance.vk};
    *instance = (via_vk_instance){0};

    device->info = (via_vk_info){
        .get_instance_proc_addr = device->instance.loader,
        .instance = device->instance.handle,
        .physical_device = capabilities->handle,
        .lock_queue = desc->lock_queue ? desc->lock_queue : lock_queue,
        .unlock_queue = desc->lock_queue ? desc->unlock_queue : unlock_queue,
        .lock_user = desc->lock_queue ? desc->lock_user : device,
    };
    device->families = via_vk_list_families(device->vk, capabilities->handle);

    VIA_TRY(desc->device ? adopt_device(device, desc) : create_device(device, desc, capabilities));
    device->synchronization2 &= device->vk->vkQueueSubmit2 && device->vk->vkCmdPipelineBarrier2;
    assign_queues(device);
    read_properties(device);
    device->software = capabilities->software;
    describe_handles(capabilities, device);
    return VIA_OK;
}

void via_vk_device_close(via_vk_device *device)
{
    if (!device->vk)
        return;

    if (device->info.device && !device->instance.adopted)
        device->vk->vkDestroyDevice(device->info.device, NULL);
    via_vk_instance_close(&device->instance);
}

via_status via_vk_find_queue(const via_vk_device *device, VkQueue handle,
                             const via_vk_queue **queue)
{
    VkQueue wanted = handle ? handle : device->info.graphics.queue;
    for (uint32_t i = 0; i < device->queue_count; i++) {
        if (device->queues[i].queue == wanted) {
            *queue = &device->queues[i];
            return VIA_OK;
        }
    }
    return VIA_FAIL(VIA_ERROR_UNKNOWN_QUEUE, "the bridge does not know this queue; list it in "
                                             "via_vk_desc.queues, or use one from via_vk_info");
}

via_status via_vk_device_signal(const via_vk_device *device, VkSemaphore semaphore)
{
    VkSubmitInfo submit = {
        .sType = VK_STRUCTURE_TYPE_SUBMIT_INFO,
        .signalSemaphoreCount = 1,
        .pSignalSemaphores = &semaphore,
    };
    return via_vk_queue_submit(device->vk, &device->info, device->info.graphics.queue, &submit,
                               NULL);
}

via_status via_vk_device_drain(const via_vk_device *device, uint32_t timeout_ms)
{
    for (uint32_t i = 0; i < device->queue_count; i++)
        VIA_TRY(via_vk_queue_drain(device->vk, &device->info, device->queues[i].queue, timeout_ms));
    return VIA_OK;
}

void via_vk_set_name(const via_vk_device *device, VkObjectType type, const void *object,
                     const char *name)
{
    VkDebugUtilsObjectNameInfoEXT info = {VK_STRUCTURE_TYPE_DEBUG_UTILS_OBJECT_NAME_INFO_EXT, NULL,
                                          type, (uintptr_t)object, name};
    if (object && device->vk->vkSetDebugUtilsObjectNameEXT)
        (void)device->vk->vkSetDebugUtilsObjectNameEXT(device->info.device, &info);
}
