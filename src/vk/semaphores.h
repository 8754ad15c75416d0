/* One Vulkan timeline semaphore for each of the ledger's timelines. A stream waits and signals on
 * the device where the compute side has imported them, and through host functions elsewhere. */
#ifndef VIA_VK_SEMAPHORES_H
#define VIA_VK_SEMAPHORES_H

#include "interop/compute_side.h"
#include "interop/ledger.h"
#include "vk/device.h"

#include <stdatomic.h>

typedef struct via_vk_shared_semaphore {
    VkSemaphore handle;
    via_imported_semaphore *imported;
} via_vk_shared_semaphore;

typedef struct via_vk_semaphores {
    const via_vk_device *device;
    via_compute_side *compute;
    bool imported;
    via_vk_shared_semaphore timelines[VIA_TIMELINES];
    atomic_bool abandoned;   /* host functions stop waiting and signalling */
    atomic_int host_failure; /* a VkResult that a host function met */
} via_vk_semaphores;

via_status via_vk_semaphores_create(const via_vk_device *device, via_compute_side *compute,
                                    bool imported, via_vk_semaphores *semaphores);
void via_vk_semaphores_destroy(via_vk_semaphores *semaphores);

via_status via_vk_semaphores_reached(via_vk_semaphores *semaphores, uint32_t timeline,
                                     uint64_t *value);
via_status via_vk_semaphores_wait(via_vk_semaphores *semaphores, via_stream stream, via_mark mark);
via_status via_vk_semaphores_signal(via_vk_semaphores *semaphores, via_stream stream,
                                    via_mark mark);

/* A validation layer counts work as running until the host has seen it end through Vulkan, which it
 * has not if it learnt that from CUDA. This reads every timeline that graphics may have moved. */
void via_vk_semaphores_look(via_vk_semaphores *semaphores, const via_ledger *ledger);

/* Sets every timeline to its last submitted value from the host, which releases all waits. */
void via_vk_semaphores_abandon(via_vk_semaphores *semaphores, const via_ledger *ledger);

#endif
