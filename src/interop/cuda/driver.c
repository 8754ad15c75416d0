#include "interop/cuda/driver.h"

#include "base/common.h"
#include "base/text.h"
#include "interop/cuda/side.h"

#include <dlfcn.h>
#include <string.h>

/* Every function is asked for as CUDA 12.0 had it, which fixes its signature. */
#define DRIVER_API_VERSION 12000
#define PARAMETER_INFO_VERSION 12040

/* The driver stays loaded: it does not survive being unloaded. */
static bool find_symbol(const char *name, void *slot)
{
    void *library = dlopen("libcuda.so.1", RTLD_NOW | RTLD_NODELETE);
    void *symbol = library ? dlsym(library, name) : NULL;
    if (library)
        (void)dlclose(library);
    memcpy(slot, (void *)&symbol, sizeof symbol);
    return symbol != NULL;
}

via_status via_cuda_driver_load(via_cuda_driver *driver)
{
    static const struct {
        const char *name;
        size_t offset;
    } functions[] = {
#define LIST(name) {#name, offsetof(via_cuda_driver, name)},
        VIA_CUDA_FUNCTIONS(LIST)
#undef LIST
    };

    CUresult (*find)(const char *name, void *slot, int version, cuuint64_t flags, void *detail);
    if (!find_symbol("cuGetProcAddress_v2", (void *)&find))
        return VIA_FAIL(VIA_ERROR_NO_CUDA, "there is no NVIDIA driver for CUDA 12 or later");

    memset(driver, 0, sizeof *driver);
    for (size_t i = 0; i < VIA_COUNT(functions); i++) {
        void *function = NULL;
        (void)find(functions[i].name, (void *)&function, DRIVER_API_VERSION,
                   CU_GET_PROC_ADDRESS_LEGACY_STREAM, NULL);
        if (!function)
            return VIA_FAIL(VIA_ERROR_NO_CUDA, "the driver has no %s", functions[i].name);
        memcpy((char *)driver + functions[i].offset, (void *)&function, sizeof function);
    }
    (void)find("cuFuncGetParamInfo", (void *)&driver->parameter_info, PARAMETER_INFO_VERSION, 0,
               NULL);
    return VIA_CUDA(driver, cuInit, 0);
}

static via_status status_of(CUresult result)
{
    switch (result) {
    case CUDA_ERROR_OUT_OF_MEMORY:
        return VIA_ERROR_OUT_OF_MEMORY;
    case CUDA_ERROR_NOT_SUPPORTED:
        return VIA_ERROR_UNSUPPORTED;
    case CUDA_ERROR_STREAM_CAPTURE_UNSUPPORTED:
    case CUDA_ERROR_STREAM_CAPTURE_IMPLICIT:
        return VIA_ERROR_CAPTURING;
    case CUDA_ERROR_DEINITIALIZED:
    case CUDA_ERROR_INVALID_CONTEXT:
    case CUDA_ERROR_CONTEXT_IS_DESTROYED:
    case CUDA_ERROR_ECC_UNCORRECTABLE:
    case CUDA_ERROR_ILLEGAL_ADDRESS:
    case CUDA_ERROR_LAUNCH_TIMEOUT:
    case CUDA_ERROR_ASSERT:
    case CUDA_ERROR_HARDWARE_STACK_ERROR:
    case CUDA_ERROR_ILLEGAL_INSTRUCTION:
    case CUDA_ERROR_MISALIGNED_ADDRESS:
    case CUDA_ERROR_INVALID_ADDRESS_SPACE:
    case CUDA_ERROR_INVALID_PC:
    case CUDA_ERROR_LAUNCH_FAILED:
    case CUDA_ERROR_EXTERNAL_DEVICE:
        return VIA_ERROR_DEVICE_LOST;
    default:
        return VIA_ERROR_DRIVER;
    }
}

via_status via_cuda_check(const via_cuda_driver *driver, CUresult result, const char *call)
{
    if (result == CUDA_SUCCESS)
        return VIA_OK;

    const char *name = NULL;
    if (driver->cuGetErrorName(result, &name) != CUDA_SUCCESS)
        name = "an unknown error";
    return via_error_set(status_of(result), "%s failed with %s", call, name);
}

static int attribute(const via_cuda_driver *driver, CUdevice device, CUdevice_attribute which)
{
    int value = 0;
    return driver->cuDeviceGetAttribute(&value, which, device) == CUDA_SUCCESS ? value : 0;
}

via_status via_cuda_describe(const via_cuda_driver *driver, uint32_t ordinal,
                             via_cuda_device_capabilities *capabilities)
{
    CUdevice device = 0;
    CUuuid uuid;
    size_t memory = 0;
    VIA_TRY(VIA_CUDA(driver, cuDeviceGet, &device, (int)ordinal));
    VIA_TRY(
        VIA_CUDA(driver, cuDeviceGetName, capabilities->name, sizeof capabilities->name, device));
    VIA_TRY(VIA_CUDA(driver, cuDeviceGetUuid, &uuid, device));
    VIA_TRY(VIA_CUDA(driver, cuDeviceTotalMem, &memory, device));

    memcpy(capabilities->uuid, uuid.bytes, sizeof capabilities->uuid);
    capabilities->memory = memory;
    capabilities->major = attribute(driver, device, CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR);
    capabilities->minor = attribute(driver, device, CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR);
    capabilities->units =
        (uint32_t)attribute(driver, device, CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT);
    capabilities->lacks_timelines =
        !attribute(driver, device, CU_DEVICE_ATTRIBUTE_TIMELINE_SEMAPHORE_INTEROP_SUPPORTED);

    int mode = attribute(driver, device, CU_DEVICE_ATTRIBUTE_COMPUTE_MODE);
    if (mode == CU_COMPUTEMODE_PROHIBITED)
        capabilities->mode = VIA_MODE_PROHIBITED;
    else
        capabilities->mode = mode == CU_COMPUTEMODE_DEFAULT ? VIA_MODE_DEFAULT : VIA_MODE_EXCLUSIVE;
    return VIA_OK;
}

static via_status list_devices(via_cuda_capabilities *capabilities)
{
    via_cuda_driver driver;
    VIA_TRY(via_cuda_driver_load(&driver));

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

    int version = 0;
    CUresult (*get_version)(int *version) = NULL;
    if (!find_symbol("cuDriverGetVersion", (void *)&get_version) ||
        get_version(&version) != CUDA_SUCCESS || version == 0)
        return;
    capabilities->driver_version = (uint32_t)version;

    if (list_devices(capabilities) != VIA_OK)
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
