/* CUDA's allocations, for the table of compute_side.h. */
#ifndef VIA_INTEROP_CUDA_MEMORY_H
#define VIA_INTEROP_CUDA_MEMORY_H

#include "interop/sides/compute_side.h"

via_status via_cuda_memory_create(via_compute_side *side, size_t size, void **memory);
void via_cuda_memory_destroy(via_compute_side *side, void *memory);
via_status via_cuda_block_create(via_compute_side *side, size_t size, void **block);
void via_cuda_block_destroy(via_compute_side *side, void *block, size_t size);

#endif
