/* What a surface can do, according to the display's settings. */
#include "tests/swapchain/layer.h"

#define LARGEST_SIZE 4096

static const display_settings *const settings = &display.settings;

static VkResult get_support(VkPhysicalDevice device, uint32_t family, VkSurfaceKHR surface,
                            VkBool32 *supported)
{
    (void)device;
    (void)surface;
    *supported = !settings->lacks_support && family == layer_kit.info.graphics.family;
    return VK_SUCCESS;
}

static VkResult get_capabilities(VkPhysicalDevice device, VkSurfaceKHR surface,
                                 VkSurfaceCapabilitiesKHR *capabilities)
{
    (void)device;
    (void)surface;
    bool fixed = settings->size.width != DISPLAY_ANY_SIZE.width;
    *capabilities = (VkSurfaceCapabilitiesKHR){
        .minImageCount = settings->min_images,
        .maxImageCount = settings->max_images,
        .currentExtent = settings->size,
        .minImageExtent = fixed ? settings->size : (VkExtent2D){1, 1},
        .maxImageExtent = fixed ? settings->size : (VkExtent2D){LARGEST_SIZE, LARGEST_SIZE},
        .maxImageArrayLayers = 1,
        .supportedTransforms = VK_SURFACE_TRANSFORM_IDENTITY_BIT_KHR | settings->transform,
        .currentTransform = settings->transform,
        .supportedCompositeAlpha =
            VK_COMPOSITE_ALPHA_OPAQUE_BIT_KHR | VK_COMPOSITE_ALPHA_PRE_MULTIPLIED_BIT_KHR,
        .supportedUsageFlags = settings->usage,
    };
    return settings->results[DISPLAY_GET_CAPABILITIES];
}

static VkResult get_formats(VkPhysicalDevice device, VkSurfaceKHR surface, uint32_t *count,
                            VkSurfaceFormatKHR *formats)
{
    (void)device;
    (void)surface;
    if (settings->results[DISPLAY_GET_FORMATS] != VK_SUCCESS)
        return settings->results[DISPLAY_GET_FORMATS];
    return layer_list(settings->formats, settings->format_count, sizeof *formats, count, formats);
}

static VkResult get_modes(VkPhysicalDevice device, VkSurfaceKHR surface, uint32_t *count,
                          VkPresentModeKHR *modes)
{
    (void)device;
    (void)surface;
    if (settings->results[DISPLAY_GET_MODES] != VK_SUCCESS)
        return settings->results[DISPLAY_GET_MODES];
    return layer_list(settings->modes, settings->mode_count, sizeof *modes, count, modes);
}

const layer_function layer_surface_functions[] = {
    LAYER_FUNCTION(vkGetPhysicalDeviceSurfaceSupportKHR, get_support),
    LAYER_FUNCTION(vkGetPhysicalDeviceSurfaceCapabilitiesKHR, get_capabilities),
    LAYER_FUNCTION(vkGetPhysicalDeviceSurfaceFormatsKHR, get_formats),
    LAYER_FUNCTION(vkGetPhysicalDeviceSurfacePresentModesKHR, get_modes),
    {0},
};
