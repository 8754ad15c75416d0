/* A tiny Vulkan renderer with no Viaduct in it. Its drawing is a copy that the host can check. */
#ifndef DEMOS_EXAMPLES_RENDERER_H
#define DEMOS_EXAMPLES_RENDERER_H

#include <vulkan/vulkan.h>

#define FRAMES_IN_FLIGHT 3

typedef struct renderer {
    VkInstance instance;
    VkPhysicalDevice gpu;
    VkDevice device;
    uint32_t family;
    VkQueue queue;
    VkCommandPool pool;
    VkCommandBuffer commands[FRAMES_IN_FLIGHT];
    VkFence fences[FRAMES_IN_FLIGHT];
    VkBuffer screen;
    VkDeviceMemory screen_memory;
    uint32_t *shown; /* WORDS for each frame in flight */
} renderer;

void renderer_start(renderer *renderer);
void renderer_open(renderer *renderer, VkPhysicalDevice gpu, uint32_t family,
                   const char *const *extensions, uint32_t extension_count, const void *features);
void renderer_close(const renderer *renderer);

/* The part of those two that is left when the device is someone else's. */
void renderer_furnish(renderer *renderer);
void renderer_empty(const renderer *renderer);

/* Waits until the slot's previous frame has been shown, and begins its command buffer. */
VkCommandBuffer renderer_begin(const renderer *renderer, uint32_t slot);
void renderer_draw(const renderer *renderer, uint32_t slot, VkBuffer vertices);

void vk_check(VkResult result);

#endif
