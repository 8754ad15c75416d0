/* What the CUDA launchers share. */
#ifndef VIA_KERNELS_LAUNCH_CUH
#define VIA_KERNELS_LAUNCH_CUH

#include <viaduct/base.h>

#include <cuda_runtime.h>

static inline unsigned via_blocks_for(uint64_t items, unsigned per_block)
{
    return static_cast<unsigned>((items + per_block - 1) / per_block);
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
