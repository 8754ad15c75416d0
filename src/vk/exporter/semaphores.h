/* One Vulkan semaphore for each timeline that needs it. A stream waits and signals on the device
 * where the compute side has imported them, and through the host elsewhere. */
#ifndef VIA_VK_EXPORTER_SEMAPHORES_H
#define VIA_VK_EXPORTER_SEMAPHORES_H

#include "interop/bridge/timeline_proxy.h"
#include "vk/device/device.h"

#include <stdatomic.h>

typedef struct via_vk_semaphores {
    via_semaphore_set base;
    const via_vk_device *device;
    via_compute_side *compute;
    via_semaphores kind; /* VIA_SEMAPHORES_DEFAULT: timelines that are not imported */
    VkSemaphore handles[VIA_TIMELINES];
    via_imported_semaphore *imported[VIA_TIMELINES];
    via_timeline_proxy *proxy;
    via_os_handle exported[VIA_TIMELINES]; /* NT handles, which Vulkan gives only once */
    atomic_bool abandoned;                 /* host functions stop waiting and signalling */
    atomic_int host_failure;               /* a VkResult that a host function met */
} via_vk_semaphores;

via_status via_vk_semaphores_create(const via_vk_device *device, via_compute_side *compute,
                                    via_semaphores kind, via_vk_semaphores *semaphores);
void via_vk_semaphores_destroy(via_vk_semaphores *semaphores);

/* These three serve any semaphore of the device. `known` is its handle, if it has been exported
 * and cannot be again. */
via_status via_vk_semaphore_export(const via_vk_device *device, VkSemaphore semaphore,
                                   via_os_handle known, via_os_handle *handle);
via_status via_vk_semaphore_import(const via_vk_device *device, via_compute_side *compute,
                                   VkSemaphore semaphore, via_os_handle known, bool timeline,
                                   via_imported_semaphore **imported);
via_status via_vk_semaphores_queue_on_host(via_vk_semaphores *semaphores, VkSemaphore timeline,
                                           bool signal, uint64_t value, via_stream stream);

/* Reads every graphics timeline that has pending work. The validation layer counts work as running
 * until the host has seen it end through Vulkan; seeing that through CUDA is not enough. */
void via_vk_semaphores_poll(via_vk_semaphores *semaphores, const via_ledger *ledger);

/* For a lost bridge: releases every wait for a timeline, by making its pending signals now. */
void via_vk_semaphores_abandon(via_vk_semaphores *semaphores, const via_ledger *ledger);

#endif
