/* A display that exists only in a Vulkan layer. The layer answers every question about a surface
 * from this struct, makes swapchains of ordinary images, and keeps what is presented.
 *
 * A test links the layer's library, so it shares the struct with the copy that Vulkan loads. The
 * layer serves the latest device that enabled VK_KHR_swapchain, and one swapchain at a time. */
#ifndef SWAPCHAIN_DISPLAY_H
#define SWAPCHAIN_DISPLAY_H

#include <stdbool.h>
#include <vulkan/vulkan_core.h>

#define DISPLAY_LAYER "VK_LAYER_VIADUCT_test_swapchain"
#define DISPLAY_ANY_SIZE ((VkExtent2D){UINT32_MAX, UINT32_MAX})

enum {
    DISPLAY_CHOICES = 4,
    DISPLAY_IMAGES = 32,
    DISPLAY_FRAMES = 64
};

typedef enum display_call {
    DISPLAY_GET_CAPABILITIES,
    DISPLAY_GET_FORMATS,
    DISPLAY_GET_MODES,
    DISPLAY_CREATE,
    DISPLAY_GET_IMAGES,
    DISPLAY_ACQUIRE,
    DISPLAY_PRESENT,
    DISPLAY_CALLS
} display_call;

typedef struct display_settings {
    bool lacks_extension; /* devices do not list VK_KHR_swapchain */
    bool lacks_support;   /* no queue family can present */
    VkExtent2D size;      /* a swapchain of another size is out of date; or DISPLAY_ANY_SIZE */
    uint32_t min_images;
    uint32_t max_images;
    uint32_t extra_images; /* beyond those that were asked for */
    VkImageUsageFlags usage;
    VkSurfaceTransformFlagBitsKHR transform; /* the current one; identity is supported too */
    uint32_t format_count;
    VkSurfaceFormatKHR formats[DISPLAY_CHOICES];
    uint32_t mode_count;
    VkPresentModeKHR modes[DISPLAY_CHOICES];
    VkResult results[DISPLAY_CALLS]; /* what each call returns, until this is VK_SUCCESS again */
    VkResult submit_result;          /* of a submit between an acquire and its present */
    bool stalled;                    /* presents do not finish until display_resume */
} display_settings;

/* What a program gets that only loads the layer. It may then present DISPLAY_FRAMES times. */
#define DISPLAY_DEFAULTS                                                                           \
    {                                                                                              \
        .size = {UINT32_MAX, UINT32_MAX}, .min_images = 2, .max_images = 8,                        \
        .usage = VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT | VK_IMAGE_USAGE_TRANSFER_DST_BIT,            \
        .transform = VK_SURFACE_TRANSFORM_IDENTITY_BIT_KHR, .format_count = 2,                     \
        .formats = {{.format = VK_FORMAT_B8G8R8A8_SRGB}, {.format = VK_FORMAT_B8G8R8A8_UNORM}},    \
        .mode_count = 2, .modes = {VK_PRESENT_MODE_FIFO_KHR, VK_PRESENT_MODE_IMMEDIATE_KHR},       \
    }

typedef struct display_frame {
    VkFormat format;
    VkExtent2D size;
    uint32_t *pixels;
} display_frame;

typedef struct display_state {
    display_settings settings;
    bool above_driver;             /* no other layer is below this one */
    uint32_t swapchains;           /* created so far */
    VkSwapchainCreateInfoKHR info; /* of the latest */
    uint32_t frame_count;
    display_frame frames[DISPLAY_FRAMES];
    const char *misuse; /* the latest rule that the program broke, or NULL */
} display_state;

extern display_state display;

/* Waits until every present so far is in display.frames. */
void display_finish(void);
void display_forget_frames(void);
void display_resume(void);

/* Whether a submit waits for a timeline value that no submit and no host call has signalled.
 * Exported semaphores are left out, because the layer cannot see CUDA's signals. */
bool display_awaits_missing_signal(void);

#endif
