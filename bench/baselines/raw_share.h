/* Hand-written export of a Vulkan buffer and semaphores, and their import into CUDA. */
#ifndef BENCH_BASELINES_RAW_SHARE_H
#define BENCH_BASELINES_RAW_SHARE_H

#include "kit/cuda_check.h"
#include "kit/vulkan.h"

/* CUDA signals the odd values, and graphics the even ones. One timeline carries them all; with
 * binary semaphores, each direction has its own. */
typedef struct raw_share {
    via_kit_buffer buffer;
    VkDeviceSize memory_size;
    bool binary;
    VkSemaphore semaphores[2];
    cudaExternalMemory_t cuda_memory;
    cudaExternalSemaphore_t cuda_semaphores[2];
    void *pointer;
} raw_share;

static inline uint32_t raw_share_semaphore_count(const raw_share *share)
{
    return share->binary ? 2 : 1;
}

/* Of the semaphore that carries the value. */
static inline uint32_t raw_share_index(const raw_share *share, uint64_t value)
{
    return (uint32_t)(value % raw_share_semaphore_count(share));
}

via_status raw_share_create(const via_kit *kit, size_t size, via_semaphores kind, raw_share *share);
via_status raw_share_create_buffer(const via_kit *kit, size_t size, raw_share *share); /* alone */
void raw_share_destroy(const via_kit *kit, raw_share *share);

/* The caller owns the file descriptor. */
via_status raw_share_export_memory(const via_kit *kit, const raw_share *share, int *fd);
via_status raw_share_export_semaphore(const via_kit *kit, const raw_share *share, uint32_t index,
                                      int *fd);

/* Nobody signals 0, so that needs no wait. */
via_status raw_share_wait(const raw_share *share, uint64_t value, cudaStream_t stream);
via_status raw_share_signal(const raw_share *share, uint64_t value, cudaStream_t stream);

#endif
