#include "view/vk_swapchain.h"

#include "support/clock.h"

#define MOST_CHOICES 64
#define PREFERRED_IMAGES 3U

/* A hidden window may get no image for as long as it is hidden, which is no error. */
#define ACQUIRE_LIMIT_NS (250 * VIA_NS_PER_MS)

static via_status create_semaphores(const via_kit *kit, VkSemaphore *semaphores, size_t count)
{
    VkSemaphoreCreateInfo info = {.sType = VK_STRUCTURE_TYPE_SEMAPHORE_CREATE_INFO};
    for (size_t i = 0; i < count; i++)
        VIA_TRY(VIA_KIT(kit, vkCreateSemaphore, &info, NULL, &semaphores[i]));
    return VIA_OK;
}

via_status via_vk_swapchain_create(const via_kit *kit, const via_window *window,
                                   via_vk_swapchain *swapchain)
{
    VIA_TRY(via_window_create_surface(window, kit->info.instance, &swapchain->surface));

    VkBool32 supported = VK_FALSE;
    (void)kit->vk.vkGetPhysicalDeviceSurfaceSupportKHR(
        kit->info.physical_device, kit->info.graphics.family, swapchain->surface, &supported);
    if (!supported)
        return VIA_FAIL(VIA_ERROR_NO_SWAPCHAIN, "the Vulkan device cannot present to this display");

    VIA_TRY(create_semaphores(kit, swapchain->filled, VIA_COUNT(swapchain->filled)));
    VIA_TRY(create_semaphores(kit, swapchain->acquired, VIA_COUNT(swapchain->acquired)));

    VkExtent2D size = {1, 1};
    (void)via_window_measure(window, &size.width, &size.height);
    return via_vk_swapchain_rebuild(kit, swapchain, size, true);
}

/* A present has no fence of its own, but one queued behind it shows that it has been handled. */
static via_status await_presents(const via_kit *kit)
{
    return via_vk_queue_drain(&kit->vk, &kit->info, kit->info.graphics.queue, kit->timeout_ms);
}

static via_status drop_swapchain(const via_kit *kit, via_vk_swapchain *swapchain)
{
    if (!swapchain->handle)
        return VIA_OK;

    via_status status = await_presents(kit);
    kit->vk.vkDestroySwapchainKHR(kit->device, swapchain->handle, NULL);
    swapchain->handle = NULL;
    return status;
}

void via_vk_swapchain_destroy(const via_kit *kit, via_vk_swapchain *swapchain)
{
    (void)drop_swapchain(kit, swapchain);
    for (size_t i = 0; i < VIA_COUNT(swapchain->filled); i++)
        kit->vk.vkDestroySemaphore(kit->device, swapchain->filled[i], NULL);
    for (size_t i = 0; i < VIA_COUNT(swapchain->acquired); i++)
        kit->vk.vkDestroySemaphore(kit->device, swapchain->acquired[i], NULL);
    if (swapchain->surface)
        kit->vk.vkDestroySurfaceKHR(kit->info.instance, swapchain->surface, NULL);
}

/* The picture is already encoded for the display, so an sRGB format would encode it twice. */
static via_status choose_format(const via_kit *kit, VkSwapchainCreateInfoKHR *info)
{
    VkSurfaceFormatKHR formats[MOST_CHOICES];
    uint32_t count = MOST_CHOICES;
    VIA_TRY(VIA_VK(&kit->vk, vkGetPhysicalDeviceSurfaceFormatsKHR, kit->info.physical_device,
                   info->surface, &count, formats));

    for (uint32_t i = 0; i < count; i++) {
        VkFormat format = formats[i].format;
        if (format == VK_FORMAT_B8G8R8A8_UNORM || format == VK_FORMAT_R8G8B8A8_UNORM ||
            format == VK_FORMAT_A2R10G10B10_UNORM_PACK32 ||
            format == VK_FORMAT_A2B10G10R10_UNORM_PACK32) {
            info->imageFormat = format;
            info->imageColorSpace = formats[i].colorSpace;
            return VIA_OK;
        }
    }
    return VIA_FAIL(VIA_ERROR_UNSUPPORTED, "the display offers no 8-bit or 10-bit UNORM format");
}

static via_status choose_mode(const via_kit *kit, bool vsync, VkSwapchainCreateInfoKHR *info)
{
    VkPresentModeKHR modes[MOST_CHOICES];
    uint32_t count = MOST_CHOICES;
    VIA_TRY(VIA_VK(&kit->vk, vkGetPhysicalDeviceSurfacePresentModesKHR, kit->info.physical_device,
                   info->surface, &count, modes));

    info->presentMode = VK_PRESENT_MODE_FIFO_KHR;
    for (uint32_t i = 0; i < count && !vsync; i++) {
        if (modes[i] == VK_PRESENT_MODE_MAILBOX_KHR ||
            (modes[i] == VK_PRESENT_MODE_IMMEDIATE_KHR &&
             info->presentMode != VK_PRESENT_MODE_MAILBOX_KHR))
            info->presentMode = modes[i];
    }
    return VIA_OK;
}

static via_status fit_surface(const via_kit *kit, VkExtent2D size, VkSwapchainCreateInfoKHR *info)
{
    VkSurfaceCapabilitiesKHR limits;
    VIA_TRY(VIA_VK(&kit->vk, vkGetPhysicalDeviceSurfaceCapabilitiesKHR, kit->info.physical_device,
                   info->surface, &limits));
    if (!(limits.supportedUsageFlags & info->imageUsage))
        return VIA_FAIL(VIA_ERROR_UNSUPPORTED, "the display's images cannot be copied to");

    VkExtent2D least = limits.minImageExtent;
    VkExtent2D most = limits.maxImageExtent;
    info->imageExtent.width = VIA_MAX(least.width, VIA_MIN(size.width, most.width));
    info->imageExtent.height = VIA_MAX(least.height, VIA_MIN(size.height, most.height));
    info->minImageCount = VIA_MAX(limits.minImageCount, PREFERRED_IMAGES);
    if (limits.maxImageCount != 0)
        info->minImageCount = VIA_MIN(info->minImageCount, limits.maxImageCount);

    VkCompositeAlphaFlagsKHR alphas = limits.supportedCompositeAlpha;
    info->compositeAlpha = (VkCompositeAlphaFlagBitsKHR)(alphas & ~(alphas - 1));
    info->preTransform = limits.currentTransform;
    return VIA_OK;
}

static via_status build_swapchain(const via_kit *kit, via_vk_swapchain *swapchain)
{
    VkSwapchainCreateInfoKHR info = {
        .sType = VK_STRUCTURE_TYPE_SWAPCHAIN_CREATE_INFO_KHR,
        .surface = swapchain->surface,
        .imageArrayLayers = 1,
        .imageUsage = VK_IMAGE_USAGE_TRANSFER_DST_BIT,
        .clipped = VK_TRUE,
    };
    VIA_TRY(choose_format(kit, &info));
    VIA_TRY(choose_mode(kit, swapchain->vsync, &info));
    VIA_TRY(fit_surface(kit, swapchain->wanted_size, &info));
    if (info.imageExtent.width == 0 || info.imageExtent.height == 0)
        return VIA_OK;

    VkSwapchainKHR handle = NULL;
    VIA_TRY(VIA_KIT(kit, vkCreateSwapchainKHR, &info, NULL, &handle));
    swapchain->handle = handle;
    swapchain->size = info.imageExtent;

    uint32_t count = 0;
    VIA_TRY(VIA_KIT(kit, vkGetSwapchainImagesKHR, handle, &count, NULL));
    if (count > VIA_SWAPCHAIN_IMAGES)
        return VIA_FAIL(VIA_ERROR_LIMIT, "it would have %u images", count);
    return VIA_KIT(kit, vkGetSwapchainImagesKHR, handle, &count, swapchain->images);
}

via_status via_vk_swapchain_rebuild(const via_kit *kit, via_vk_swapchain *swapchain,
                                    VkExtent2D size, bool vsync)
{
    VIA_TRY(drop_swapchain(kit, swapchain));
    swapchain->wanted_size = size;
    swapchain->vsync = vsync;

    via_status status = build_swapchain(kit, swapchain);
    swapchain->out_of_date = status != VIA_OK || !swapchain->handle;
    if (status == VIA_OK || status == VIA_ERROR_DEVICE_LOST)
        return status;
    return VIA_FAIL(VIA_ERROR_NO_SWAPCHAIN, "Vulkan cannot make a swapchain (%s)",
                    via_error_message());
}

bool via_vk_swapchain_fits(const via_vk_swapchain *swapchain, VkExtent2D size, bool vsync)
{
    return !swapchain->out_of_date && swapchain->vsync == vsync &&
           swapchain->wanted_size.width == size.width &&
           swapchain->wanted_size.height == size.height;
}

static via_status note_result(via_vk_swapchain *swapchain, VkResult result, const char *call)
{
    bool outdated = result == VK_SUBOPTIMAL_KHR || result == VK_ERROR_OUT_OF_DATE_KHR;
    swapchain->out_of_date |= outdated;
    return outdated || result > VK_SUCCESS ? VIA_OK : via_vk_check(result, call);
}

via_status via_vk_swapchain_acquire(const via_kit *kit, via_vk_swapchain *swapchain, uint32_t frame,
                                    uint32_t *image, bool *ready)
{
    *ready = false;
    if (!swapchain->handle)
        return VIA_OK;

    VkResult result = kit->vk.vkAcquireNextImageKHR(
        kit->device, swapchain->handle, ACQUIRE_LIMIT_NS, swapchain->acquired[frame], NULL, image);
    *ready = result == VK_SUCCESS || result == VK_SUBOPTIMAL_KHR;
    return note_result(swapchain, result, "vkAcquireNextImageKHR");
}

via_status via_vk_swapchain_present(const via_kit *kit, via_vk_swapchain *swapchain, uint32_t image)
{
    VkPresentInfoKHR info = {
        .sType = VK_STRUCTURE_TYPE_PRESENT_INFO_KHR,
        .waitSemaphoreCount = 1,
        .pWaitSemaphores = &swapchain->filled[image],
        .swapchainCount = 1,
        .pSwapchains = &swapchain->handle,
        .pImageIndices = &image,
    };

    VkQueue queue = kit->info.graphics.queue;
    kit->info.lock_queue(kit->info.lock_user, queue);
    VkResult result = kit->vk.vkQueuePresentKHR(queue, &info);
    kit->info.unlock_queue(kit->info.lock_user, queue);
    return note_result(swapchain, result, "vkQueuePresentKHR");
}
