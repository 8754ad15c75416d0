/* Which path a bridge takes, and why another cannot be taken: pure functions of the
 * probed capabilities. */
#ifndef VIA_SETUP_CHOOSE_H
#define VIA_SETUP_CHOOSE_H

#include "base/common.h"
#include "gl/capabilities.h"
#include "vk/device/capabilities.h"

typedef struct via_capabilities {
    via_cuda_capabilities cuda;
    via_vk_capabilities vulkan;
    via_gl_capabilities opengl;
} via_capabilities;

typedef struct via_path {
    via_compute compute;
    via_api api;
    via_transport transport;
} via_path;

typedef struct via_verdict {
    via_status status;
    char reason[VIA_MESSAGE_SIZE / 2]; /* empty when the path works */
    char fix[VIA_MESSAGE_SIZE / 4];
    uint32_t cuda_device; /* or VIA_NO_DEVICE */
    uint32_t vulkan_device;
    via_semaphores semaphores;
} via_verdict;

typedef struct via_choice {
    via_path path;
    via_verdict verdict;
    char fallback[VIA_MESSAGE_SIZE]; /* why the best path was passed over, if it was */
} via_choice;

/* Every path there is, best first. */
extern const via_path via_paths[];
extern const uint32_t via_path_count;

/* Refuses an enumeration or a flag of `desc` that has no name. */
via_status via_check_choices(const via_bridge_desc *desc);

/* Of `desc`, this reads the device and the semaphores. */
via_verdict via_support_check(const via_capabilities *capabilities, via_path path,
                              const via_bridge_desc *desc);

/* The best path that works among those `desc` allows; failing that, the most telling refusal.
 * `desc` names its API. */
via_choice via_choose(const via_capabilities *capabilities, const via_bridge_desc *desc);

uint32_t via_cuda_twin(const via_capabilities *capabilities, uint32_t vulkan_device);
uint32_t via_vulkan_twin(const via_capabilities *capabilities, uint32_t cuda_device);

#endif
