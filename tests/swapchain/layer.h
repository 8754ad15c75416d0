/* What the layer's files share. */
#ifndef SWAPCHAIN_LAYER_H
#define SWAPCHAIN_LAYER_H

#include "kit/vulkan.h"
#include "tests/swapchain/display.h"

#include <vulkan/vk_layer.h>

/* A list of these ends with one that has no name. */
typedef struct layer_function {
    const char *name;
    PFN_vkVoidFunction function;
} layer_function;

/* It compiles only if the function has the type that Vulkan gives that name. */
#define LAYER_FUNCTION(name, function)                                                             \
    {                                                                                              \
        (#name), _Generic((function), PFN_##name : (PFN_vkVoidFunction)(function))                 \
    }

extern const layer_function layer_surface_functions[];
extern const layer_function layer_swapchain_functions[];
extern const layer_function layer_signal_functions[];

/* The device that presents, with the driver's own functions. */
extern via_kit layer_kit;
extern PFN_vkSetDeviceLoaderData layer_set_loader_data;

/* Whether an image has been acquired and not presented. */
bool layer_image_is_acquired(void);

/* Answers a call that lists things, in Vulkan's two-step way. */
VkResult layer_list(const void *items, uint32_t count, size_t size, uint32_t *capacity, void *list);

#endif
