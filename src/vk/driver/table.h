/* Vulkan's entry points as a table, so that nothing links the loader or defines a vk* symbol. */
#ifndef VIA_VK_DRIVER_TABLE_H
#define VIA_VK_DRIVER_TABLE_H

#include "base/common.h"

#include <vulkan/vulkan_core.h>

#define VIA_VK_INSTANCE_FUNCTIONS(X)                                                               \
    X(vkCreateDebugUtilsMessengerEXT)                                                              \
    X(vkCreateDevice)                                                                              \
    X(vkDestroyDebugUtilsMessengerEXT)                                                             \
    X(vkDestroyInstance)                                                                           \
    X(vkDestroySurfaceKHR)                                                                         \
    X(vkEnumerateDeviceExtensionProperties)                                                        \
    X(vkEnumeratePhysicalDeviceGroups)                                                             \
    X(vkEnumeratePhysicalDevices)                                                                  \
    X(vkGetDeviceProcAddr)                                                                         \
    X(vkGetPhysicalDeviceExternalBufferProperties)                                                 \
    X(vkGetPhysicalDeviceExternalSemaphoreProperties)                                              \
    X(vkGetPhysicalDeviceFeatures2)                                                                \
    X(vkGetPhysicalDeviceFormatProperties)                                                         \
    X(vkGetPhysicalDeviceImageFormatProperties2)                                                   \
    X(vkGetPhysicalDeviceMemoryProperties)                                                         \
    X(vkGetPhysicalDeviceProperties)                                                               \
    X(vkGetPhysicalDeviceProperties2)                                                              \
    X(vkGetPhysicalDeviceQueueFamilyProperties)                                                    \
    X(vkGetPhysicalDeviceSurfaceCapabilitiesKHR)                                                   \
    X(vkGetPhysicalDeviceSurfaceFormatsKHR)                                                        \
    X(vkGetPhysicalDeviceSurfacePresentModesKHR)                                                   \
    X(vkGetPhysicalDeviceSurfaceSupportKHR)                                                        \
    X(vkSetDebugUtilsObjectNameEXT)

#define VIA_VK_DEVICE_FUNCTIONS(X)                                                                 \
    X(vkAcquireNextImageKHR)                                                                       \
    X(vkAllocateCommandBuffers)                                                                    \
    X(vkAllocateDescriptorSets)                                                                    \
    X(vkAllocateMemory)                                                                            \
    X(vkBeginCommandBuffer)                                                                        \
    X(vkBindBufferMemory)                                                                          \
    X(vkBindImageMemory)                                                                           \
    X(vkCmdBeginRenderPass)                                                                        \
    X(vkCmdBindDescriptorSets)                                                                     \
    X(vkCmdBindIndexBuffer)                                                                        \
    X(vkCmdBindPipeline)                                                                           \
    X(vkCmdBindVertexBuffers)                                                                      \
    X(vkCmdBlitImage)                                                                              \
    X(vkCmdClearColorImage)                                                                        \
    X(vkCmdCopyBuffer)                                                                             \
    X(vkCmdCopyBufferToImage)                                                                      \
    X(vkCmdCopyImageToBuffer)                                                                      \
    X(vkCmdDispatch)                                                                               \
    X(vkCmdDraw)                                                                                   \
    X(vkCmdDrawIndexed)                                                                            \
    X(vkCmdEndRenderPass)                                                                          \
    X(vkCmdFillBuffer)                                                                             \
    X(vkCmdPipelineBarrier)                                                                        \
    X(vkCmdPushConstants)                                                                          \
    X(vkCmdSetScissor)                                                                             \
    X(vkCmdSetViewport)                                                                            \
    X(vkCreateBuffer)                                                                              \
    X(vkCreateCommandPool)                                                                         \
    X(vkCreateComputePipelines)                                                                    \
    X(vkCreateDescriptorPool)                                                                      \
    X(vkCreateDescriptorSetLayout)                                                                 \
    X(vkCreateFence)                                                                               \
    X(vkCreateFramebuffer)                                                                         \
    X(vkCreateGraphicsPipelines)                                                                   \
    X(vkCreateImage)                                                                               \
    X(vkCreateImageView)                                                                           \
    X(vkCreatePipelineLayout)                                                                      \
    X(vkCreateRenderPass)                                                                          \
    X(vkCreateSemaphore)                                                                           \
    X(vkCreateShaderModule)                                                                        \
    X(vkCreateSwapchainKHR)                                                                        \
    X(vkDestroyBuffer)                                                                             \
    X(vkDestroyCommandPool)                                                                        \
    X(vkDestroyDescriptorPool)                                                                     \
    X(vkDestroyDescriptorSetLayout)                                                                \
    X(vkDestroyDevice)                                                                             \
    X(vkDestroyFence)                                                                              \
    X(vkDestroyFramebuffer)                                                                        \
    X(vkDestroyImage)                                                                              \
    X(vkDestroyImageView)                                                                          \
    X(vkDestroyPipeline)                                                                           \
    X(vkDestroyPipelineLayout)                                                                     \
    X(vkDestroyRenderPass)                                                                         \
    X(vkDestroySemaphore)                                                                          \
    X(vkDestroyShaderModule)                                                                       \
    X(vkDestroySwapchainKHR)                                                                       \
    X(vkEndCommandBuffer)                                                                          \
    X(vkFreeMemory)                                                                                \
    X(vkGetBufferDeviceAddress)                                                                    \
    X(vkGetBufferMemoryRequirements)                                                               \
    X(vkGetBufferMemoryRequirements2)                                                              \
    X(vkGetDeviceQueue)                                                                            \
    X(vkGetImageMemoryRequirements)                                                                \
    X(vkGetImageMemoryRequirements2)                                                               \
    X(vkGetImageSubresourceLayout)                                                                 \
    X(vkGetMemoryFdKHR)                                                                            \
    X(vkGetSemaphoreCounterValue)                                                                  \
    X(vkGetSemaphoreFdKHR)                                                                         \
    X(vkGetSwapchainImagesKHR)                                                                     \
    X(vkImportSemaphoreFdKHR)                                                                      \
    X(vkMapMemory)                                                                                 \
    X(vkQueuePresentKHR)                                                                           \
    X(vkQueueSubmit)                                                                               \
    X(vkResetFences)                                                                               \
    X(vkSignalSemaphore)                                                                           \
    X(vkUpdateDescriptorSets)                                                                      \
    X(vkWaitForFences)                                                                             \
    X(vkWaitSemaphores)

/* Each has this name in Vulkan 1.3, and ends in KHR in VK_KHR_synchronization2. */
#define VIA_VK_SYNCHRONIZATION2_FUNCTIONS(X)                                                       \
    X(vkCmdPipelineBarrier2)                                                                       \
    X(vkQueueSubmit2)

/* A function of an extension that is not enabled is NULL. */
typedef struct via_vk_table {
#define VIA_DECLARE(name) PFN_##name name;
    VIA_VK_INSTANCE_FUNCTIONS(VIA_DECLARE)
    VIA_VK_DEVICE_FUNCTIONS(VIA_DECLARE)
    VIA_VK_SYNCHRONIZATION2_FUNCTIONS(VIA_DECLARE)
#undef VIA_DECLARE
} via_vk_table;

/* The system's loader, which then stays loaded: drivers do not survive being unloaded. */
via_status via_vk_system_loader(PFN_vkGetInstanceProcAddr *loader);

void via_vk_table_load_instance(via_vk_table *table, PFN_vkGetInstanceProcAddr loader,
                                VkInstance instance);
void via_vk_table_load_device(via_vk_table *table, VkDevice device);

/* Coherent memory that the host can map, or else the device's own. */
via_status via_vk_choose_memory_type(const VkPhysicalDeviceMemoryProperties *memory,
                                     uint32_t allowed, bool host, uint32_t *type);

const char *via_vk_result_name(VkResult result);

/* Sets the message for a failed call, and picks its status. */
via_status via_vk_check(VkResult result, const char *call);

#define VIA_VK(table, name, ...) via_vk_check((table)->name(__VA_ARGS__), #name)

#endif
