#include "demos/examples/editor/swapchain.h"

namespace
{

/* After all earlier attachment writes, and so after the wait for the acquired image. */
void transition(VkCommandBuffer commands, VkImage image, VkImageAspectFlags aspect,
                VkImageLayout from, VkImageLayout to)
{
    VkImageMemoryBarrier2 barrier{
        .sType = VK_STRUCTURE_TYPE_IMAGE_MEMORY_BARRIER_2,
        .srcStageMask = VK_PIPELINE_STAGE_2_ALL_GRAPHICS_BIT,
        .srcAccessMask = VK_ACCESS_2_MEMORY_WRITE_BIT,
        .dstStageMask = VK_PIPELINE_STAGE_2_ALL_GRAPHICS_BIT,
        .dstAccessMask = VK_ACCESS_2_MEMORY_READ_BIT | VK_ACCESS_2_MEMORY_WRITE_BIT,
        .oldLayout = from,
        .newLayout = to,
        .image = image,
        .subresourceRange = {aspect, 0, 1, 0, 1},
    };
    VkDependencyInfo info{.sType = VK_STRUCTURE_TYPE_DEPENDENCY_INFO,
                          .imageMemoryBarrierCount = 1,
                          .pImageMemoryBarriers = &barrier};
    vkCmdPipelineBarrier2(commands, &info);
}

bool is_current(VkResult result)
{
    if (result != VK_ERROR_OUT_OF_DATE_KHR)
        check_vulkan(result);
    return result != VK_ERROR_OUT_OF_DATE_KHR;
}

} // namespace

swapchain::swapchain(const gpu &on, VkExtent2D window_size) : size(window_size), gpu_(on)
{
    VkSurfaceCapabilitiesKHR surface;
    check_vulkan(
        vkGetPhysicalDeviceSurfaceCapabilitiesKHR(on.physical_device, on.surface, &surface));
    if (surface.currentExtent.width != UINT32_MAX)
        size = surface.currentExtent;

    VkSwapchainCreateInfoKHR info{
        .sType = VK_STRUCTURE_TYPE_SWAPCHAIN_CREATE_INFO_KHR,
        .surface = on.surface,
        .minImageCount = surface.minImageCount,
        .imageFormat = colour_format,
        .imageExtent = size,
        .imageArrayLayers = 1,
        .imageUsage = VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT,
        .preTransform = surface.currentTransform,
        .compositeAlpha = VK_COMPOSITE_ALPHA_OPAQUE_BIT_KHR,
        .presentMode = VK_PRESENT_MODE_FIFO_KHR,
    };
    handle_ = deletions_.create(on.device, vkCreateSwapchainKHR, vkDestroySwapchainKHR, info);

    uint32_t count = 0;
    check_vulkan(vkGetSwapchainImagesKHR(on.device, handle_, &count, nullptr));
    std::vector<VkImage> images(count);
    check_vulkan(vkGetSwapchainImagesKHR(on.device, handle_, &count, images.data()));
    for (VkImage image : images) {
        targets_.push_back({
            image,
            on.create_view(deletions_, image, colour_format, VK_IMAGE_ASPECT_COLOR_BIT),
            deletions_.create(on.device, vkCreateSemaphore, vkDestroySemaphore,
                              {VK_STRUCTURE_TYPE_SEMAPHORE_CREATE_INFO}),
        });
    }
    create_depth_buffer();
    deletions_.push([&on] { vkQueueWaitIdle(on.queue.queue); });
}

void swapchain::create_depth_buffer()
{
    VkImageCreateInfo info{
        .sType = VK_STRUCTURE_TYPE_IMAGE_CREATE_INFO,
        .imageType = VK_IMAGE_TYPE_2D,
        .format = depth_format,
        .extent = {size.width, size.height, 1},
        .mipLevels = 1,
        .arrayLayers = 1,
        .samples = VK_SAMPLE_COUNT_1_BIT,
        .usage = VK_IMAGE_USAGE_DEPTH_STENCIL_ATTACHMENT_BIT,
    };
    depth_.image = deletions_.create(gpu_.device, vkCreateImage, vkDestroyImage, info);

    VkMemoryRequirements requirements;
    vkGetImageMemoryRequirements(gpu_.device, depth_.image, &requirements);
    VkDeviceMemory memory =
        gpu_.allocate(deletions_, requirements, VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT);
    check_vulkan(vkBindImageMemory(gpu_.device, depth_.image, memory, 0));
    depth_.view =
        gpu_.create_view(deletions_, depth_.image, depth_format, VK_IMAGE_ASPECT_DEPTH_BIT);
}

bool swapchain::acquire(VkSemaphore acquired)
{
    return is_current(
        vkAcquireNextImageKHR(gpu_.device, handle_, UINT64_MAX, acquired, nullptr, &index_));
}

bool swapchain::present()
{
    VkPresentInfoKHR info{
        .sType = VK_STRUCTURE_TYPE_PRESENT_INFO_KHR,
        .waitSemaphoreCount = 1,
        .pWaitSemaphores = &targets_[index_].rendered,
        .swapchainCount = 1,
        .pSwapchains = &handle_,
        .pImageIndices = &index_,
    };
    return is_current(vkQueuePresentKHR(gpu_.queue.queue, &info));
}

void swapchain::begin_rendering(VkCommandBuffer commands) const
{
    VkRenderingAttachmentInfo colour{
        .sType = VK_STRUCTURE_TYPE_RENDERING_ATTACHMENT_INFO,
        .imageView = targets_[index_].view,
        .imageLayout = VK_IMAGE_LAYOUT_COLOR_ATTACHMENT_OPTIMAL,
        .loadOp = VK_ATTACHMENT_LOAD_OP_CLEAR,
        .clearValue = {.color = {{0.08F, 0.18F, 0.34F, 1}}},
    };
    VkRenderingAttachmentInfo depth{
        .sType = VK_STRUCTURE_TYPE_RENDERING_ATTACHMENT_INFO,
        .imageView = depth_.view,
        .imageLayout = VK_IMAGE_LAYOUT_DEPTH_STENCIL_ATTACHMENT_OPTIMAL,
        .loadOp = VK_ATTACHMENT_LOAD_OP_CLEAR,
        .storeOp = VK_ATTACHMENT_STORE_OP_DONT_CARE,
        .clearValue = {.depthStencil = {1, 0}},
    };
    transition(commands, targets_[index_].image, VK_IMAGE_ASPECT_COLOR_BIT,
               VK_IMAGE_LAYOUT_UNDEFINED, colour.imageLayout);
    transition(commands, depth_.image, VK_IMAGE_ASPECT_DEPTH_BIT, VK_IMAGE_LAYOUT_UNDEFINED,
               depth.imageLayout);

    VkRenderingInfo info{
        .sType = VK_STRUCTURE_TYPE_RENDERING_INFO,
        .renderArea = {{0, 0}, size},
        .layerCount = 1,
        .colorAttachmentCount = 1,
        .pColorAttachments = &colour,
        .pDepthAttachment = &depth,
    };
    VkViewport viewport{0, 0, static_cast<float>(size.width), static_cast<float>(size.height),
                        0, 1};
    vkCmdBeginRendering(commands, &info);
    vkCmdSetViewport(commands, 0, 1, &viewport);
    vkCmdSetScissor(commands, 0, 1, &info.renderArea);
}

void swapchain::end_rendering(VkCommandBuffer commands) const
{
    vkCmdEndRendering(commands);
    transition(commands, targets_[index_].image, VK_IMAGE_ASPECT_COLOR_BIT,
               VK_IMAGE_LAYOUT_COLOR_ATTACHMENT_OPTIMAL, VK_IMAGE_LAYOUT_PRESENT_SRC_KHR);
}

VkSemaphore swapchain::rendered() const
{
    return targets_[index_].rendered;
}
