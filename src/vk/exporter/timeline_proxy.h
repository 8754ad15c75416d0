/* Lets a device's stream wait for a Vulkan timeline that it cannot import. A thread copies the
 * timelines' values to words in pinned memory, and the stream waits for those. A host function
 * could not do the waiting: CUDA may run them all on one thread, so one that waits would hold up
 * the one that signals. */
#ifndef VIA_VK_EXPORTER_TIMELINE_PROXY_H
#define VIA_VK_EXPORTER_TIMELINE_PROXY_H

#include "interop/rules/ledger.h"
#include "interop/sides/compute_side.h"
#include "vk/device/device.h"

typedef struct via_vk_timeline_proxy via_vk_timeline_proxy;

/* `timelines` has VIA_TIMELINES semaphores. Destroy the timeline proxy after a failure too. */
via_status via_vk_timeline_proxy_create(const via_vk_device *device, via_compute_side *compute,
                                        const VkSemaphore *timelines,
                                        via_vk_timeline_proxy **proxy);
void via_vk_timeline_proxy_destroy(via_vk_timeline_proxy *proxy);

via_status via_vk_timeline_proxy_wait(via_vk_timeline_proxy *proxy, via_stream stream,
                                      via_sync_point sync_point);

#endif
