/* A device that only signals binary semaphores, in the place of a compute side that has been lost.
 * The first device's queues may all be waiting for those signals. */
#ifndef VIA_VK_DEVICE_SECOND_DEVICE_H
#define VIA_VK_DEVICE_SECOND_DEVICE_H

#include "vk/device/device.h"

/* It borrows the first device's instance. Close it only if this succeeds. */
via_status via_vk_second_device_open(const via_vk_device *first, via_vk_device *second);
void via_vk_second_device_close(const via_vk_device *second);

/* Signals the exported semaphore `count` times. Close the handle afterwards. */
via_status via_vk_second_device_signal(const via_vk_device *second, via_os_handle *handle,
                                       uint64_t count);

#endif
