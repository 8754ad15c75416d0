/* The parts of a diagnosis. Each returns false once it has filled in a refusal. */
#ifndef VIA_SETUP_SUPPORT_SUPPORT_H
#define VIA_SETUP_SUPPORT_SUPPORT_H

#include "base/text.h"
#include "setup/choose.h"

#define VIA_CONTAINER_FIX                                                                          \
    "install NVIDIA's graphics libraries or, in a container, set NVIDIA_DRIVER_CAPABILITIES=all"

/* Fills the verdict and yields false. */
#define VIA_REFUSE(verdict, code, advice, ...)                                                     \
    ((verdict)->status = (code), VIA_FORMAT((verdict)->fix, "%s", advice),                         \
     VIA_FORMAT((verdict)->reason, __VA_ARGS__), false)

#define VIA_SAME_GPU_FIX "draw on the GPU that computes, or use the staged transport"

/* On CUDA, the verdict already names a device that works. */
bool via_check_vulkan_support(const via_capabilities *capabilities, via_path path,
                              const via_bridge_desc *desc, via_verdict *verdict);
bool via_check_opengl_support(const via_capabilities *capabilities, via_path path,
                              const via_bridge_desc *desc, via_verdict *verdict);

bool via_vulkan_starts(const via_vk_capabilities *vulkan, via_verdict *verdict);

/* Whether the device is recent enough, and exports memory and, if asked, semaphores. */
bool via_vulkan_exports(const via_vk_capabilities *vulkan, uint32_t index, bool semaphores,
                        via_verdict *verdict);

/* The verdict names both devices. */
bool via_choose_semaphores(const via_capabilities *capabilities, via_semaphores wanted,
                           via_verdict *verdict);

#endif
