/* A window's surface and swapchain.
 *
 * Once it exists, a failure to rebuild, acquire or present only skips the frame, and becomes
 * VIA_ERROR_NO_SWAPCHAIN if it persists. A lost surface is VIA_ERROR_NO_DISPLAY at once. */
#ifndef VIA_VIEW_PRESENT_VK_SWAPCHAIN_H
#define VIA_VIEW_PRESENT_VK_SWAPCHAIN_H

#include "kit/vulkan.h"
#include "view/present/presenter.h"

#define VIA_SWAPCHAIN_IMAGES 16

typedef struct via_vk_swapchain {
    VkSurfaceKHR surface;
    VkSwapchainKHR handle;
    VkExtent2D size;
    VkExtent2D wanted_size;
    bool vsync;
    bool out_of_date;
    bool starved;      /* the latest acquire found no image */
    bool holds_image;  /* one was acquired, and has not been presented */
    uint64_t failures; /* since the latest present that worked */
    uint64_t first_failure_ns;
    VkImage images[VIA_SWAPCHAIN_IMAGES];
    VkSemaphore filled[VIA_SWAPCHAIN_IMAGES];
    VkSemaphore acquired[VIA_FRAMES_IN_FLIGHT];
} via_vk_swapchain;

via_status via_vk_swapchain_create(const via_kit *kit, const via_window *window,
                                   via_vk_swapchain *swapchain);

/* For these two, the caller's submits and presents have finished. */
void via_vk_swapchain_destroy(const via_kit *kit, via_vk_swapchain *swapchain);
via_status via_vk_swapchain_rebuild(const via_kit *kit, via_vk_swapchain *swapchain,
                                    VkExtent2D size, bool vsync);

bool via_vk_swapchain_fits(const via_vk_swapchain *swapchain, VkExtent2D size, bool vsync);

/* Signals acquired[frame]. `ready` is false if this frame cannot be shown. */
via_status via_vk_swapchain_acquire(const via_kit *kit, via_vk_swapchain *swapchain, uint32_t frame,
                                    uint32_t *image, bool *ready);

/* Waits for filled[image]. */
via_status via_vk_swapchain_present(const via_kit *kit, via_vk_swapchain *swapchain,
                                    uint32_t image);

#endif
