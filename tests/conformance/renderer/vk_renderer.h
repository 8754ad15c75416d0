/* The renderer on Vulkan, for cases that make their own submits. */
#ifndef CONFORMANCE_RENDERER_VK_RENDERER_H
#define CONFORMANCE_RENDERER_VK_RENDERER_H

#include "kit/vulkan.h"
#include "tests/conformance/renderer/renderer.h"

#define VK_RENDERER_COMMANDS 64

typedef struct vk_lane {
    via_vk_queue queue;
    VkCommandPool pool;
    VkCommandBuffer commands[VK_RENDERER_COMMANDS];
    VkSemaphore progress;
    uint64_t submitted;
    via_kit_buffer ballast;
} vk_lane;

typedef struct vk_renderer {
    renderer base;
    via_kit kit;
    via_kit_buffer host_buffer;
    vk_lane lanes[2]; /* graphics, then the copy lane */
    via_vk_use held;
} vk_renderer;

/* A command buffer for the caller to fill, and its submit through via_vk_submit. */
via_status vk_renderer_begin(renderer *renderer, bool copy_lane, VkCommandBuffer *commands);
via_status vk_renderer_submit(renderer *renderer, bool copy_lane, const via_vk_access *accesses,
                              uint32_t count);

/* Records and submits an open use as an engine would, with one copy in it unless that is NULL. The
 * caller commits. */
via_status vk_renderer_submit_use(renderer *renderer, const via_vk_use *use,
                                  const renderer_copy *copy);

/* Submits an open use with the command buffer of vk_renderer_begin, as the caller has filled it. */
via_status vk_renderer_submit_recorded(renderer *renderer, bool copy_lane, const via_vk_use *use);

#endif
