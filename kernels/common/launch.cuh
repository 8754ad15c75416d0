/* What the CUDA launchers share. */
#ifndef VIA_KERNELS_COMMON_LAUNCH_CUH
#define VIA_KERNELS_COMMON_LAUNCH_CUH

#include <viaduct/base.h>

#include <cuda_runtime.h>

static inline unsigned via_blocks_for(uint64_t items, unsigned per_block)
{
    return static_cast<unsigned>((items + per_block - 1) / per_block);
}

/* As many blocks of 256 threads as the current device can hold at once. */
static inline unsigned via_resident_blocks()
{
    int device = 0;
    int multiprocessors = 1;
    cudaGetDevice(&device);
    cudaDeviceGetAttribute(&multiprocessors, cudaDevAttrMultiProcessorCount, device);
    return 8 * static_cast<unsigned>(multiprocessors);
}

/* Reports the first failure among the launches since the last check. */
static inline via_status via_check_launches(const char *work)
{
    cudaError_t error = cudaGetLastError();
    if (error == cudaSuccess)
        return VIA_OK;
    return via_error_set(VIA_ERROR_DRIVER, "launching %s failed with %s", work,
                         cudaGetErrorName(error));
}

#endif
