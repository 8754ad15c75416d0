#include "view/present/vk_swapchain.h"

#include "os/clock.h"

#define MOST_CHOICES 64
#define PREFERRED_IMAGES 3U

/* A hidden window may get no image for as long as it is hidden, which is no error. Only the
 * first such frame waits. */
#define ACQUIRE_LIMIT_NS (250 * VIA_NS_PER_MS)

/* Building and presenting can fail for a moment, as while a window is resized or memory is short.
 * That becomes an error only when it has lasted both this long and this many frames. */
#define TOLERATED_NS (2 * VIA_NS_PER_SECOND)
#define TOLERATED_FAILURES 8

static via_status check_result(VkResult result, const char *call)
{
    if (result == VK_ERROR_SURFACE_LOST_KHR)
        return VIA_FAIL(VIA_ERROR_NO_DISPLAY, "%s found that the window is gone", call);
    return via_vk_check(result, call);
}

/* As VIA_VK, for a call that can find its surface lost. */
#define SURFACE_CALL(kit, name, ...) check_result((kit)->vk.name(__VA_ARGS__), #name)

static via_status create_semaphores(const via_kit *kit, VkSemaphore *semaphores, size_t count)
{
    VkSemaphoreCreateInfo info = {.sType = VK_STRUCTURE_TYPE_SEMAPHORE_CREATE_INFO};
    for (size_t i = 0; i < count; i++) {
        VkSemaphore created = NULL;
        VIA_TRY(VIA_KIT(kit, vkCreateSemaphore, &info, NULL, &created));
        semaphores[i] = created;
    }
    return VIA_OK;
}

static void destroy_semaphores(const via_kit *kit, VkSemaphore *semaphores, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        kit->vk.vkDestroySemaphore(kit->device, semaphores[i], NULL);
        semaphores[i] = NULL;
    }
}

/* The semaphores go too, because a frame that failed half-way leaves one of them signalled. */
static void drop_swapchain(const via_kit *kit, via_vk_swapchain *swapchain)
{
    if (!swapchain->handle)
        return;

    kit->vk.vkDestroySwapchainKHR(kit->device, swapchain->handle, NULL);
    destroy_semaphores(kit, swapchain->filled, VIA_COUNT(swapchain->filled));
    destroy_semaphores(kit, swapchain->acquired, VIA_COUNT(swapchain->acquired));
    swapchain->handle = NULL;
    swapchain->holds_image = false;
}

void via_vk_swapchain_destroy(const via_kit *kit, via_vk_swapchain *swapchain)
{
    drop_swapchain(kit, swapchain);
    if (swapchain->surface)
        kit->vk.vkDestroySurfaceKHR(kit->info.instance, swapchain->surface, NULL);
}

/* The picture is already encoded as sRGB, so an sRGB format would encode it twice. */
static bool suits_picture(const via_kit *kit, VkSurfaceFormatKHR offer)
{
    bool unorm = offer.format == VK_FORMAT_B8G8R8A8_UNORM ||
                 offer.format == VK_FORMAT_R8G8B8A8_UNORM ||
                 offer.format == VK_FORMAT_A2R10G10B10_UNORM_PACK32 ||
                 offer.format == VK_FORMAT_A2B10G10R10_UNORM_PACK32;
    if (!unorm || offer.colorSpace != VK_COLOR_SPACE_SRGB_NONLINEAR_KHR)
        return false;

    VkFormatProperties properties;
    kit->vk.vkGetPhysicalDeviceFormatProperties(kit->info.physical_device, offer.format,
                                                &properties);
    return properties.optimalTilingFeatures & VK_FORMAT_FEATURE_BLIT_DST_BIT;
}

static via_status choose_format(const via_kit *kit, VkSwapchainCreateInfoKHR *info)
{
    VkSurfaceFormatKHR formats[MOST_CHOICES];
    uint32_t count = MOST_CHOICES;
    VIA_TRY(SURFACE_CALL(kit, vkGetPhysicalDeviceSurfaceFormatsKHR, kit->info.physical_device,
                         info->surface, &count, formats));

    for (uint32_t i = 0; i < count; i++) {
        if (suits_picture(kit, formats[i])) {
            info->imageFormat = formats[i].format;
            info->imageColorSpace = formats[i].colorSpace;
            return VIA_OK;
        }
    }
    return VIA_FAIL(VIA_ERROR_UNSUPPORTED,
                    "the display offers no 8-bit or 10-bit UNORM format for sRGB colours");
}

static via_status choose_mode(const via_kit *kit, bool vsync, VkSwapchainCreateInfoKHR *info)
{
    VkPresentModeKHR modes[MOST_CHOICES];
    uint32_t count = MOST_CHOICES;
    VIA_TRY(SURFACE_CALL(kit, vkGetPhysicalDeviceSurfacePresentModesKHR, kit->info.physical_device,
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
    VIA_TRY(SURFACE_CALL(kit, vkGetPhysicalDeviceSurfaceCapabilitiesKHR, kit->info.physical_device,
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

    /* The picture is upright, so on a rotated screen the display has to turn it. */
    bool upright = limits.supportedTransforms & VK_SURFACE_TRANSFORM_IDENTITY_BIT_KHR;
    info->preTransform = upright ? VK_SURFACE_TRANSFORM_IDENTITY_BIT_KHR : limits.currentTransform;
    return VIA_OK;
}

static via_status get_images(const via_kit *kit, via_vk_swapchain *swapchain)
{
    uint32_t count = 0;
    VIA_TRY(VIA_KIT(kit, vkGetSwapchainImagesKHR, swapchain->handle, &count, NULL));
    if (count > VIA_SWAPCHAIN_IMAGES)
        return VIA_FAIL(VIA_ERROR_LIMIT, "it would have %u images", count);

    VIA_TRY(VIA_KIT(kit, vkGetSwapchainImagesKHR, swapchain->handle, &count, swapchain->images));
    VIA_TRY(create_semaphores(kit, swapchain->filled, count));
    return create_semaphores(kit, swapchain->acquired, VIA_COUNT(swapchain->acquired));
}

/* It stays out of date after a failure, and while the window has no area. */
static via_status build_swapchain(const via_kit *kit, via_vk_swapchain *swapchain)
{
    swapchain->out_of_date = true;
    drop_swapchain(kit, swapchain);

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
    VIA_TRY(SURFACE_CALL(kit, vkCreateSwapchainKHR, kit->device, &info, NULL, &handle));
    swapchain->handle = handle;
    swapchain->size = info.imageExtent;
    VIA_TRY(get_images(kit, swapchain));
    swapchain->out_of_date = false;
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

    swapchain->vsync = true;
    swapchain->wanted_size = (VkExtent2D){1, 1};
    (void)via_window_measure(window, &swapchain->wanted_size.width, &swapchain->wanted_size.height);
    via_status status = build_swapchain(kit, swapchain);
    if (status == VIA_OK || status == VIA_ERROR_DEVICE_LOST)
        return status;
    return VIA_FAIL(VIA_ERROR_NO_SWAPCHAIN, "Vulkan cannot make a swapchain (%s)",
                    via_error_message());
}

/* Turns a failure that may pass into a skipped frame, after which the swapchain is built anew. */
static via_status tolerate(via_vk_swapchain *swapchain, via_status status)
{
    if (status == VIA_OK)
        return VIA_OK;
    swapchain->out_of_date = true;
    if (status == VIA_ERROR_NO_DISPLAY || status == VIA_ERROR_DEVICE_LOST)
        return status;

    uint64_t now = via_clock_ns();
    if (swapchain->failures++ == 0)
        swapchain->first_failure_ns = now;
    if (swapchain->failures <= TOLERATED_FAILURES ||
        now - swapchain->first_failure_ns <= TOLERATED_NS)
        return VIA_OK;
    return VIA_FAIL(VIA_ERROR_NO_SWAPCHAIN, "Vulkan keeps failing to present to the window (%s)",
                    via_error_message());
}

via_status via_vk_swapchain_rebuild(const via_kit *kit, via_vk_swapchain *swapchain,
                                    VkExtent2D size, bool vsync)
{
    swapchain->wanted_size = size;
    swapchain->vsync = vsync;
    return tolerate(swapchain, build_swapchain(kit, swapchain));
}

bool via_vk_swapchain_fits(const via_vk_swapchain *swapchain, VkExtent2D size, bool vsync)
{
    return !swapchain->out_of_date && !swapchain->holds_image && swapchain->vsync == vsync &&
           swapchain->wanted_size.width == size.width &&
           swapchain->wanted_size.height == size.height;
}

static via_status note_result(via_vk_swapchain *swapchain, VkResult result, const char *call)
{
    bool outdated = result == VK_SUBOPTIMAL_KHR || result == VK_ERROR_OUT_OF_DATE_KHR;
    swapchain->out_of_date |= outdated;
    if (outdated || result >= VK_SUCCESS)
        return VIA_OK;
    return tolerate(swapchain, check_result(result, call));
}

via_status via_vk_swapchain_acquire(const via_kit *kit, via_vk_swapchain *swapchain, uint32_t frame,
                                    uint32_t *image, bool *ready)
{
    *ready = false;
    if (swapchain->out_of_date)
        return VIA_OK;

    VkResult result = kit->vk.vkAcquireNextImageKHR(kit->device, swapchain->handle,
                                                    swapchain->starved ? 0 : ACQUIRE_LIMIT_NS,
                                                    swapchain->acquired[frame], NULL, image);
    *ready = result == VK_SUCCESS || result == VK_SUBOPTIMAL_KHR;
    swapchain->holds_image = *ready;
    swapchain->starved = result == VK_TIMEOUT || result == VK_NOT_READY;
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

    swapchain->holds_image = false;
    if (result >= VK_SUCCESS)
        swapchain->failures = 0;
    return note_result(swapchain, result, "vkQueuePresentKHR");
}
