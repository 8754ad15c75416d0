/* The CUDA Runtime's errors as statuses. */
#ifndef VIA_KIT_CUDA_CHECK_H
#define VIA_KIT_CUDA_CHECK_H

#include "base/common.h"

#include <cuda_runtime_api.h>

static inline via_status cuda_check(cudaError_t error, const char *call)
{
    if (error == cudaSuccess)
        return VIA_OK;
    return VIA_FAIL(error == cudaErrorMemoryAllocation ? VIA_ERROR_OUT_OF_MEMORY : VIA_ERROR_DRIVER,
                    "%s failed with %s", call, cudaGetErrorName(error));
}

#define CUDA(name, ...) cuda_check(name(__VA_ARGS__), #name)

#endif
