#include "kernels/common/cuda_launch.h"

#include "os/library.h"

#include <cuda.h>

#include <stdatomic.h>

/* Every function is asked for as CUDA 12.0 had it, which fixes its signature. */
#define DRIVER_API_VERSION 12000

#define AS_FUNCTION(name, address) ((__typeof__(name) *)(address))

/* Looks a function of the driver up when it is first needed, and keeps it in `cache`. */
static via_status find(const char *name, void *_Atomic *cache)
{
    if (*cache)
        return VIA_OK;

    CUresult (*get)(const char *name, void **found, int version, cuuint64_t flags, void *detail);
    void *found = NULL;
    VIA_LIBRARY_FIND(via_library_open_cuda(), "cuGetProcAddress_v2", get);
    if (get)
        (void)get(name, &found, DRIVER_API_VERSION, CU_GET_PROC_ADDRESS_LEGACY_STREAM, NULL);
    if (!found)
        return VIA_FAIL(VIA_ERROR_NO_CUDA, "the driver has no %s", name);
    *cache = found;
    return VIA_OK;
}

static via_status check(CUresult result, const char *call, const char *subject)
{
    if (result == CUDA_SUCCESS)
        return VIA_OK;

    static void *_Atomic get_name;
    const char *name = NULL;
    if (find("cuGetErrorName", &get_name) == VIA_OK)
        (void)AS_FUNCTION(cuGetErrorName, get_name)(result, &name);
    return VIA_FAIL(VIA_ERROR_DRIVER, "%s failed for %s with %s", call, subject,
                    name ? name : "an unknown error");
}

/* Calls the driver, and returns from the caller if that fails. */
#define TRY_CUDA(subject, name, ...)                                                               \
    do {                                                                                           \
        static void *_Atomic cache;                                                                \
        VIA_TRY(find(#name, &cache));                                                              \
        VIA_TRY(check(AS_FUNCTION(name, cache)(__VA_ARGS__), #name, subject));                     \
    } while (0)

/* Threads may race to load a library. Those that lose unload their copy. */
static via_status load(via_cuda_function *function)
{
    via_cuda_library *library = function->library;
    if (!library->handle) {
        CUlibrary loaded = NULL;
        TRY_CUDA(function->name, cuLibraryLoadData, &loaded, library->fatbin, NULL, NULL, 0, NULL,
                 NULL, 0);
        if (!atomic_compare_exchange_strong(&library->handle, &(void *){NULL}, loaded))
            TRY_CUDA(function->name, cuLibraryUnload, loaded);
    }

    CUkernel kernel = NULL;
    TRY_CUDA(function->name, cuLibraryGetKernel, &kernel, library->handle, function->name);
    function->handle = kernel;
    return VIA_OK;
}

via_status via_cuda_launch(via_cuda_function *function, via_cuda_shape shape, via_stream stream,
                           const void *const *arguments)
{
    const uint32_t *grid = shape.grid;
    if (grid[0] == 0 || grid[1] == 0 || grid[2] == 0)
        return VIA_OK;
    if (!function->handle)
        VIA_TRY(load(function));

    TRY_CUDA(function->name, cuLaunchKernel, function->handle, grid[0], grid[1], grid[2],
             shape.block[0], shape.block[1], 1, 0, stream, (void **)arguments, NULL);
    return VIA_OK;
}

via_status via_cuda_copy(void *to, const void *from, size_t size, via_stream stream)
{
    if (from)
        TRY_CUDA("a kernel's memory", cuMemcpyDtoDAsync, (uintptr_t)to, (uintptr_t)from, size,
                 stream);
    else
        TRY_CUDA("a kernel's memory", cuMemsetD8Async, (uintptr_t)to, 0, size, stream);
    return VIA_OK;
}

via_status via_cuda_count_multiprocessors(uint32_t *count)
{
    CUdevice device = 0;
    int value = 0;
    TRY_CUDA("the current context", cuCtxGetDevice, &device);
    TRY_CUDA("the multiprocessor count", cuDeviceGetAttribute, &value,
             CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT, device);
    *count = (uint32_t)value;
    return VIA_OK;
}

via_status via_cuda_create_priority_stream(via_stream *stream)
{
    TRY_CUDA("a stream", cuStreamCreateWithPriority, (CUstream *)stream, CU_STREAM_NON_BLOCKING,
             -1);
    return VIA_OK;
}
