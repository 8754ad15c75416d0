#include "demos/examples/renderer.h"

#include "demos/examples/example.h"

void vk_check(VkResult result)
{
    require(result == VK_SUCCESS, "a Vulkan call failed");
}

void renderer_start(renderer *renderer)
{
    VkApplicationInfo application = {.sType = VK_STRUCTURE_TYPE_APPLICATION_INFO,
                                     .apiVersion = VK_API_VERSION_1_2};
    VkInstanceCreateInfo info = {.sType = VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO,
                                 .pApplicationInfo = &application};
    vk_check(vkCreateInstance(&info, NULL, &renderer->instance));
}

static void create_screen(renderer *renderer)
{
    const VkMemoryPropertyFlags visible =
        VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT | VK_MEMORY_PROPERTY_HOST_COHERENT_BIT;
    VkDevice device = renderer->device;
    VkBufferCreateInfo info = {.sType = VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO,
                               .size = FRAMES_IN_FLIGHT * BYTES,
                               .usage = VK_BUFFER_USAGE_TRANSFER_DST_BIT};
    vk_check(vkCreateBuffer(device, &info, NULL, &renderer->screen));

    VkMemoryRequirements needs;
    VkPhysicalDeviceMemoryProperties memory;
    vkGetBufferMemoryRequirements(device, renderer->screen, &needs);
    vkGetPhysicalDeviceMemoryProperties(renderer->gpu, &memory);
    VkMemoryAllocateInfo allocation = {.sType = VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO,
                                       .allocationSize = needs.size};
    while ((memory.memoryTypes[allocation.memoryTypeIndex].propertyFlags & visible) != visible)
        allocation.memoryTypeIndex++;

    vk_check(vkAllocateMemory(device, &allocation, NULL, &renderer->screen_memory));
    vk_check(vkBindBufferMemory(device, renderer->screen, renderer->screen_memory, 0));
    vk_check(vkMapMemory(device, renderer->screen_memory, 0, VK_WHOLE_SIZE, 0,
                         (void **)&renderer->shown));
}

void renderer_open(renderer *renderer, VkPhysicalDevice gpu, uint32_t family,
                   const char *const *extensions, uint32_t extension_count, const void *features)
{
    VkDeviceQueueCreateInfo queue = {.sType = VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO,
                                     .queueFamilyIndex = family,
                                     .queueCount = 1,
                                     .pQueuePriorities = &(float){1}};
    VkDeviceCreateInfo info = {
        .sType = VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO,
        .pNext = features,
        .queueCreateInfoCount = 1,
        .pQueueCreateInfos = &queue,
        .enabledExtensionCount = extension_count,
        .ppEnabledExtensionNames = extensions,
    };
    renderer->gpu = gpu;
    renderer->family = family;
    vk_check(vkCreateDevice(gpu, &info, NULL, &renderer->device));
    vkGetDeviceQueue(renderer->device, family, 0, &renderer->queue);
    renderer_furnish(renderer);
}

void renderer_furnish(renderer *renderer)
{
    VkCommandPoolCreateInfo pool = {VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO, NULL,
                                    VK_COMMAND_POOL_CREATE_RESET_COMMAND_BUFFER_BIT,
                                    renderer->family};
    vk_check(vkCreateCommandPool(renderer->device, &pool, NULL, &renderer->pool));
    VkCommandBufferAllocateInfo commands = {.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO,
                                            .commandPool = renderer->pool,
                                            .commandBufferCount = FRAMES_IN_FLIGHT};
    vk_check(vkAllocateCommandBuffers(renderer->device, &commands, renderer->commands));

    VkFenceCreateInfo fence = {VK_STRUCTURE_TYPE_FENCE_CREATE_INFO, NULL,
                               VK_FENCE_CREATE_SIGNALED_BIT};
    for (size_t slot = 0; slot < FRAMES_IN_FLIGHT; slot++)
        vk_check(vkCreateFence(renderer->device, &fence, NULL, &renderer->fences[slot]));
    create_screen(renderer);
}

void renderer_empty(const renderer *renderer)
{
    vk_check(vkDeviceWaitIdle(renderer->device));
    for (size_t slot = 0; slot < FRAMES_IN_FLIGHT; slot++)
        vkDestroyFence(renderer->device, renderer->fences[slot], NULL);
    vkDestroyBuffer(renderer->device, renderer->screen, NULL);
    vkFreeMemory(renderer->device, renderer->screen_memory, NULL);
    vkDestroyCommandPool(renderer->device, renderer->pool, NULL);
}

void renderer_close(const renderer *renderer)
{
    renderer_empty(renderer);
    vkDestroyDevice(renderer->device, NULL);
    vkDestroyInstance(renderer->instance, NULL);
}

VkCommandBuffer renderer_begin(const renderer *renderer, uint32_t slot)
{
    vk_check(vkWaitForFences(renderer->device, 1, &renderer->fences[slot], VK_TRUE, UINT64_MAX));
    vk_check(vkResetFences(renderer->device, 1, &renderer->fences[slot]));
    VkCommandBufferBeginInfo info = {.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO};
    vk_check(vkBeginCommandBuffer(renderer->commands[slot], &info));
    return renderer->commands[slot];
}

void renderer_draw(const renderer *renderer, uint32_t slot, VkBuffer vertices)
{
    VkMemoryBarrier to_host = {VK_STRUCTURE_TYPE_MEMORY_BARRIER, NULL, VK_ACCESS_TRANSFER_WRITE_BIT,
                               VK_ACCESS_HOST_READ_BIT};
    vkCmdCopyBuffer(renderer->commands[slot], vertices, renderer->screen, 1,
                    &(VkBufferCopy){0, slot * BYTES, BYTES});
    vkCmdPipelineBarrier(renderer->commands[slot], VK_PIPELINE_STAGE_TRANSFER_BIT,
                         VK_PIPELINE_STAGE_HOST_BIT, 0, 1, &to_host, 0, NULL, 0, NULL);
}
