/* Lets a CUDA stream wait for a Vulkan timeline that CUDA cannot import. A thread copies the
 * timelines' values to pinned words, and the stream waits for those. A host function could not do
 * the waiting: CUDA may run them all on one thread, so it would hold up the signal that
 * it needs. */
#ifndef VIA_VK_SYNC_TIMELINE_PROXY_H
#define VIA_VK_SYNC_TIMELINE_PROXY_H

#include "interop/compute_side.h"
#include "interop/rules/ledger.h"
#include "vk/device.h"

typedef struct via_vk_courier via_vk_courier;

/* `timelines` has VIA_TIMELINES semaphores. Destroy the courier after a failure too. */
via_status via_vk_courier_create(const via_vk_device *device, via_compute_side *compute,
                                 const VkSemaphore *timelines, via_vk_courier **courier);
void via_vk_courier_destroy(via_vk_courier *courier);

via_status via_vk_courier_wait(via_vk_courier *courier, via_stream stream, via_mark mark);

#endif
