/* Launches kernels from embedded fatbins through CUDA's Driver API, in the current context. */
#ifndef VIA_KERNELS_COMMON_CUDA_LAUNCH_H
#define VIA_KERNELS_COMMON_CUDA_LAUNCH_H

#include "base/common.h"
#include "kernels/common/kernel.h"

/* These two are static variables. The first launch fills in their handles, which belong to no
 * context: the driver loads the code into each context that launches it, and unloads it with that
 * context. So they serve every bridge and thread, and outlive the loss of a device. */
typedef struct via_cuda_library {
    const void *fatbin;
    void *_Atomic handle; /* a CUlibrary */
} via_cuda_library;

typedef struct via_cuda_function {
    via_cuda_library *library;
    const char *name;     /* of an extern "C" __global__ function */
    void *_Atomic handle; /* a CUkernel */
} via_cuda_function;

typedef struct via_cuda_shape {
    uint32_t grid[3];  /* in blocks */
    uint32_t block[2]; /* in threads */
} via_cuda_shape;

static inline uint32_t via_blocks_for(uint64_t items, uint32_t per_block)
{
    return (uint32_t)((items + per_block - 1) / per_block);
}

static inline via_cuda_shape via_cuda_blocks(uint32_t blocks, uint32_t block_size)
{
    return (via_cuda_shape){{blocks, 1, 1}, {block_size, 1}};
}

/* A thread for each element. */
static inline via_cuda_shape via_cuda_elements(uint64_t count, uint32_t block_size)
{
    return via_cuda_blocks(via_blocks_for(count, block_size), block_size);
}

/* A thread for each pixel. */
static inline via_cuda_shape via_cuda_tiles(int32_t width, int32_t height)
{
    return (via_cuda_shape){{via_blocks_for((uint64_t)VIA_MAX(width, 0), VIA_TILE_WIDTH),
                             via_blocks_for((uint64_t)VIA_MAX(height, 0), VIA_TILE_HEIGHT), 1},
                            {VIA_TILE_WIDTH, VIA_TILE_HEIGHT}};
}

/* `arguments` points to each of the function's arguments. An empty grid launches nothing. */
via_status via_cuda_launch(via_cuda_function *function, via_cuda_shape shape, via_stream stream,
                           const void *const *arguments);

#define VIA_CUDA_LAUNCH(function, shape, stream, ...)                                              \
    via_cuda_launch(function, shape, stream, (const void *const[]){__VA_ARGS__})

/* Queues a copy within the device or, if `from` is NULL, a fill with zeros. */
via_status via_cuda_copy(void *to, const void *from, size_t size, via_stream stream);

via_status via_cuda_count_multiprocessors(uint32_t *count);

/* A non-blocking stream whose kernels go ahead of other streams'. It ends with the context. */
via_status via_cuda_create_priority_stream(via_stream *stream);

#endif
