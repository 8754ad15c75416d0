/* Hand-written export of a Vulkan buffer and a timeline semaphore, and their import into CUDA. */
#ifndef BENCH_BASELINES_RAW_SHARE_H
#define BENCH_BASELINES_RAW_SHARE_H

#include "kit/cuda_check.h"
#include "kit/vulkan.h"

typedef struct raw_share {
    via_kit_buffer buffer;
    VkDeviceSize memory_size;
    VkSemaphore timeline;
    cudaExternalMemory_t cuda_memory;
    cudaExternalSemaphore_t cuda_timeline;
    void *pointer;
} raw_share;

via_status raw_share_create(const via_kit *kit, size_t size, raw_share *share);
void raw_share_destroy(const via_kit *kit, raw_share *share);

/* The caller owns the file descriptor. */
via_status raw_share_export_memory(const via_kit *kit, const raw_share *share, int *fd);
via_status raw_share_export_timeline(const via_kit *kit, const raw_share *share, int *fd);

via_status raw_share_wait(const raw_share *share, uint64_t value, cudaStream_t stream);
via_status raw_share_signal(const raw_share *share, uint64_t value, cudaStream_t stream);

#endif
