#include "interop/cuda/probe.h"

#include "base/text.h"
#include "interop/cuda/driver.h"

#include <string.h>

static via_status list_devices(via_cuda_capabilities *capabilities)
{
    via_cuda_driver driver = {0};
    via_status status = via_cuda_driver_load(&driver);
    capabilities->driver_mismatch = driver.init_result == CUDA_ERROR_SYSTEM_DRIVER_MISMATCH ||
                                    driver.init_result == CUDA_ERROR_COMPAT_NOT_SUPPORTED_ON_DEVICE;
    VIA_TRY(status);

    int count = 0;
    VIA_TRY(VIA_CUDA(&driver, cuDeviceGetCount, &count));
    for (; capabilities->count < VIA_MIN((uint32_t)count, VIA_MAX_DEVICES); capabilities->count++)
        VIA_TRY(via_cuda_describe(&driver, capabilities->count,
                                  &capabilities->devices[capabilities->count]));
    return VIA_OK;
}

void via_cuda_probe(via_cuda_capabilities *capabilities)
{
    memset(capabilities, 0, sizeof *capabilities);
    capabilities->runtime_version = CUDA_VERSION;
    capabilities->oldest_architecture = VIA_OLDEST_ARCHITECTURE;
    capabilities->driver_version = via_cuda_driver_version();
    if (capabilities->driver_version != 0 && list_devices(capabilities) != VIA_OK)
        VIA_FORMAT(capabilities->error, "%s", via_error_message());
}

via_status via_cuda_context_device(void *context, uint32_t *device)
{
    via_cuda_driver driver;
    if (via_cuda_driver_load(&driver) != VIA_OK)
        return VIA_FAIL(VIA_ERROR_NO_CUDA, "cuda_context is set, but CUDA did not start (%s)",
                        via_error_message());
    if (VIA_CUDA(&driver, cuCtxPushCurrent, context) != VIA_OK)
        return VIA_FAIL(VIA_ERROR_INVALID_ARGUMENT, "cuda_context is not a live context (%s)",
                        via_error_message());

    CUdevice ordinal = 0;
    via_status status = VIA_CUDA(&driver, cuCtxGetDevice, &ordinal);
    (void)driver.cuCtxPopCurrent(NULL);
    *device = (uint32_t)ordinal;
    return status;
}

uint32_t via_cuda_opengl_device(void)
{
    const unsigned all_devices = 1; /* CU_GL_DEVICE_LIST_ALL */
    via_cuda_driver driver;
    unsigned count = 0;
    CUdevice device = 0;
    if (via_cuda_driver_load(&driver) != VIA_OK ||
        driver.cuGLGetDevices(&count, &device, 1, all_devices) != CUDA_SUCCESS || count == 0)
        return VIA_NO_DEVICE;
    return (uint32_t)device;
}
