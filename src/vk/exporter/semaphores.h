/* One Vulkan semaphore for each of the ledger's timelines. A stream waits and signals on the device
 * where the compute side has imported them, and through the host elsewhere. */
#ifndef VIA_VK_EXPORTER_SEMAPHORES_H
#define VIA_VK_EXPORTER_SEMAPHORES_H

#include "interop/sides/graphics_side.h"
#include "vk/exporter/timeline_proxy.h"

#include <stdatomic.h>

/* Binary semaphores stand for no timeline. An open use has the pair at these two places. */
#define VIA_BINARY_TO_GRAPHICS(use) (use)
#define VIA_BINARY_TO_COMPUTE(use) (VIA_COMPUTE_TIMELINES + (use))

typedef struct via_vk_semaphores {
    const via_vk_device *device;
    via_compute_side *compute;
    via_semaphores kind; /* the default: timelines that are not imported */
    VkSemaphore handles[VIA_TIMELINES];
    via_imported_semaphore *imported[VIA_TIMELINES];
    via_vk_timeline_proxy *proxy;
    atomic_bool abandoned;   /* host functions stop waiting and signalling */
    atomic_int host_failure; /* a VkResult that a host function met */
} via_vk_semaphores;

via_status via_vk_semaphores_create(const via_vk_device *device, via_compute_side *compute,
                                    via_semaphores kind, via_vk_semaphores *semaphores);
void via_vk_semaphores_destroy(via_vk_semaphores *semaphores);

/* These three serve any semaphore of the device. */
via_status via_vk_semaphore_export(const via_vk_device *device, VkSemaphore semaphore,
                                   via_os_handle *handle);
via_status via_vk_semaphore_import(const via_vk_device *device, via_compute_side *compute,
                                   VkSemaphore semaphore, bool timeline,
                                   via_imported_semaphore **imported);
via_status via_vk_semaphores_queue_on_host(via_vk_semaphores *semaphores, VkSemaphore timeline,
                                           bool signal, uint64_t value, via_stream stream);

via_status via_vk_semaphores_reached(via_vk_semaphores *semaphores, uint32_t timeline,
                                     uint64_t *value);
via_status via_vk_semaphores_wait(via_vk_semaphores *semaphores, via_stream stream,
                                  via_sync_point sync_point);
via_status via_vk_semaphores_signal(via_vk_semaphores *semaphores, via_stream stream,
                                    via_sync_point sync_point);
via_status via_vk_semaphores_pair(via_vk_semaphores *semaphores, via_stream internal_stream,
                                  uint32_t use, via_binary_step step);

/* A validation layer counts work as running until the host has seen it end through Vulkan, which it
 * has not if it learnt that from CUDA. This reads every timeline that graphics may have moved. */
void via_vk_semaphores_poll(via_vk_semaphores *semaphores, const via_ledger *ledger);

/* The same as the next, for the compute side's timelines alone. */
void via_vk_semaphores_release(const via_vk_semaphores *semaphores, const via_ledger *ledger);

/* Releases every wait, by making the signals that have been promised. */
void via_vk_semaphores_abandon(via_vk_semaphores *semaphores, const via_ledger *ledger);

#endif
