/* The layer's interface to the Vulkan loader. */
#include "tests/swapchain/layer.h"

#include <stdlib.h>
#include <string.h>

display_state display = {.settings = DISPLAY_DEFAULTS};
via_kit layer_kit;
PFN_vkSetDeviceLoaderData layer_set_loader_data;

/* With no layer below, these are the loader's own, and the same for every instance and device. */
static PFN_vkGetInstanceProcAddr next_instance_function;
static PFN_vkGetDeviceProcAddr next_device_function;
static via_vk_table next;

VkResult layer_list(const void *items, uint32_t count, size_t size, uint32_t *capacity, void *list)
{
    *capacity = list ? VIA_MIN(*capacity, count) : count;
    if (list)
        memcpy(list, items, *capacity * size);
    return *capacity < count ? VK_INCOMPLETE : VK_SUCCESS;
}

/* The loader's structs for instances and for devices start alike. */
static void *find_loader_info(const void *chain, VkStructureType type, VkLayerFunction function)
{
    const VkLayerDeviceCreateInfo *info = chain;
    while (info->sType != type || info->function != function)
        info = info->pNext;
    return (void *)info;
}

static VkResult create_instance(const VkInstanceCreateInfo *info,
                                const VkAllocationCallbacks *allocator, VkInstance *instance)
{
    VkLayerInstanceCreateInfo *link = find_loader_info(
        info->pNext, VK_STRUCTURE_TYPE_LOADER_INSTANCE_CREATE_INFO, VK_LAYER_LINK_INFO);
    next_instance_function = link->u.pLayerInfo->pfnNextGetInstanceProcAddr;
    link->u.pLayerInfo = link->u.pLayerInfo->pNext;
    display.above_driver = link->u.pLayerInfo == NULL;

    PFN_vkCreateInstance create =
        (PFN_vkCreateInstance)next_instance_function(NULL, "vkCreateInstance");
    VkResult result = create(info, allocator, instance);
    if (result == VK_SUCCESS)
        via_vk_table_load_instance(&next, next_instance_function, *instance);
    return result;
}

static VkResult list_extensions(VkPhysicalDevice device, const char *layer, uint32_t *capacity,
                                VkExtensionProperties *list)
{
    uint32_t count = 0;
    VkResult result = next.vkEnumerateDeviceExtensionProperties(device, layer, &count, NULL);
    if (result != VK_SUCCESS)
        return result;
    VkExtensionProperties *all = calloc(count + 1, sizeof *all);
    if (!all)
        return VK_ERROR_OUT_OF_HOST_MEMORY;

    (void)next.vkEnumerateDeviceExtensionProperties(device, layer, &count, all);
    for (uint32_t i = 0; i < count && display.settings.lacks_extension; i++) {
        if (strcmp(all[i].extensionName, VK_KHR_SWAPCHAIN_EXTENSION_NAME) == 0)
            all[i] = all[--count];
    }
    result = layer_list(all, count, sizeof *all, capacity, list);
    free(all);
    return result;
}

static bool enables_swapchains(const VkDeviceCreateInfo *info)
{
    for (uint32_t i = 0; i < info->enabledExtensionCount; i++) {
        if (strcmp(info->ppEnabledExtensionNames[i], VK_KHR_SWAPCHAIN_EXTENSION_NAME) == 0)
            return true;
    }
    return false;
}

static void lock_nothing(void *user, VkQueue queue)
{
    (void)user;
    (void)queue;
}

/* The viewer presents on the first queue that it asks for, and from one thread. */
static void serve_device(VkPhysicalDevice physical, const VkDeviceCreateInfo *info, VkDevice device)
{
    via_kit *kit = &layer_kit;
    *kit = (via_kit){.vk = next, .device = device, .timeout_ms = VIA_DEFAULT_TIMEOUT_MS};
    kit->vk.vkGetDeviceProcAddr = next_device_function;
    via_vk_table_load_device(&kit->vk, device);
    kit->vk.vkGetPhysicalDeviceMemoryProperties(physical, &kit->memory);

    via_vk_queue queue = {.family = info->pQueueCreateInfos[0].queueFamilyIndex};
    kit->vk.vkGetDeviceQueue(device, queue.family, 0, &queue.queue);
    kit->info = (via_vk_info){.device = device,
                              .graphics = queue,
                              .copy = queue,
                              .lock_queue = lock_nothing,
                              .unlock_queue = lock_nothing};

    const VkLayerDeviceCreateInfo *callback = find_loader_info(
        info->pNext, VK_STRUCTURE_TYPE_LOADER_DEVICE_CREATE_INFO, VK_LOADER_DATA_CALLBACK);
    layer_set_loader_data = callback->u.pfnSetDeviceLoaderData;
}

static VkResult create_device(VkPhysicalDevice physical, const VkDeviceCreateInfo *info,
                              const VkAllocationCallbacks *allocator, VkDevice *device)
{
    VkLayerDeviceCreateInfo *link = find_loader_info(
        info->pNext, VK_STRUCTURE_TYPE_LOADER_DEVICE_CREATE_INFO, VK_LAYER_LINK_INFO);
    next_device_function = link->u.pLayerInfo->pfnNextGetDeviceProcAddr;
    link->u.pLayerInfo = link->u.pLayerInfo->pNext;

    VkResult result = next.vkCreateDevice(physical, info, allocator, device);
    if (result == VK_SUCCESS && enables_swapchains(info))
        serve_device(physical, info, *device);
    return result;
}

static void destroy_device(VkDevice device, const VkAllocationCallbacks *allocator)
{
    layer_kit.vk.vkDestroyDevice(device, allocator);
    layer_kit.device = NULL;
}

static PFN_vkVoidFunction find_function(const layer_function *functions, const char *name)
{
    while (functions->name && strcmp(functions->name, name) != 0)
        functions++;
    return functions->function;
}

static PFN_vkVoidFunction get_device_function(VkDevice device, const char *name)
{
    static const layer_function own[] = {
        LAYER_FUNCTION(vkGetDeviceProcAddr, get_device_function),
        LAYER_FUNCTION(vkDestroyDevice, destroy_device),
        {0},
    };
    const layer_function *lists[] = {own, layer_swapchain_functions, layer_signal_functions};

    PFN_vkVoidFunction function = NULL;
    for (size_t i = 0; i < VIA_COUNT(lists) && !function && device == layer_kit.device; i++)
        function = find_function(lists[i], name);
    return function ? function : next_device_function(device, name);
}

static PFN_vkVoidFunction get_instance_function(VkInstance instance, const char *name)
{
    static const layer_function own[] = {
        LAYER_FUNCTION(vkGetInstanceProcAddr, get_instance_function),
        LAYER_FUNCTION(vkCreateInstance, create_instance),
        LAYER_FUNCTION(vkEnumerateDeviceExtensionProperties, list_extensions),
        LAYER_FUNCTION(vkCreateDevice, create_device),
        {0},
    };

    PFN_vkVoidFunction function = find_function(own, name);
    if (!function)
        function = find_function(layer_surface_functions, name);
    return function || !instance ? function : next_instance_function(instance, name);
}

VkResult vkNegotiateLoaderLayerInterfaceVersion(VkNegotiateLayerInterface *pVersionStruct)
{
    pVersionStruct->loaderLayerInterfaceVersion = 2;
    pVersionStruct->pfnGetInstanceProcAddr = get_instance_function;
    pVersionStruct->pfnGetDeviceProcAddr = get_device_function;
    pVersionStruct->pfnGetPhysicalDeviceProcAddr = NULL;
    return VK_SUCCESS;
}
