#include "interop/sides/module_loader.h"

#include "base/common.h"
#include "interop/cuda/driver.h"

#include <string.h>

static via_status architecture(via_compute_side *side, int *number)
{
    const via_cuda_side *cuda = (via_cuda_side *)side;
    via_cuda_device_capabilities capabilities;
    VIA_TRY(via_cuda_describe(&cuda->driver, (uint32_t)cuda->device, &capabilities));
    *number = 10 * capabilities.major + capabilities.minor;
    return VIA_OK;
}

typedef struct jit_options {
    CUjit_option names[2];
    void *values[2];
} jit_options;

static CUresult link_and_load(const via_cuda_driver *driver, const via_code *codes, uint32_t count,
                              jit_options *options, CUmodule *module)
{
    static const CUjitInputType types[] = {
        [VIA_CODE_PTX] = CU_JIT_INPUT_PTX,
        [VIA_CODE_CUBIN] = CU_JIT_INPUT_CUBIN,
        [VIA_CODE_FATBIN] = CU_JIT_INPUT_FATBINARY,
    };
    CUlinkState linker = NULL;
    CUresult result =
        driver->cuLinkCreate(VIA_COUNT(options->names), options->names, options->values, &linker);
    if (result != CUDA_SUCCESS)
        return result;

    for (const via_code *code = codes; code < codes + count && result == CUDA_SUCCESS; code++)
        result = driver->cuLinkAddData(linker, types[code->kind], code->bytes,
                                       code->size + (code->kind == VIA_CODE_PTX), code->name, 0,
                                       NULL, NULL);

    void *image = NULL;
    if (result == CUDA_SUCCESS)
        result = driver->cuLinkComplete(linker, &image, &(size_t){0});
    if (result == CUDA_SUCCESS)
        result = driver->cuModuleLoadDataEx(module, image, 0, NULL, NULL);
    (void)driver->cuLinkDestroy(linker);
    return result;
}

static via_status load(via_compute_side *side, const via_code *codes, uint32_t count, char *log,
                       void **module)
{
    const via_cuda_driver *driver = via_cuda_of(side);
    size_t used = strlen(log);
    jit_options options = {
        {CU_JIT_ERROR_LOG_BUFFER, CU_JIT_ERROR_LOG_BUFFER_SIZE_BYTES},
        {log + used, via_cuda_pointer(VIA_MODULE_LOG_SIZE - used - 1)},
    };

    CUmodule loaded = NULL;
    CUresult result =
        count > 1 ? link_and_load(driver, codes, count, &options, &loaded)
                  : driver->cuModuleLoadDataEx(&loaded, codes->bytes, VIA_COUNT(options.names),
                                               options.names, options.values);
    *module = loaded;
    via_status status = via_cuda_check(driver, result, count > 1 ? "linking" : "loading");
    if (status == VIA_ERROR_DRIVER || status == VIA_ERROR_UNSUPPORTED)
        return VIA_FAIL(VIA_ERROR_BAD_MODULE, "'%s': %s%s%s", codes->name, via_error_message(),
                        log[used] ? ": " : "", log + used);
    return status;
}

static void unload(via_compute_side *side, void *module)
{
    (void)via_cuda_of(side)->cuModuleUnload(module);
}

static via_status check_found(via_compute_side *side, CUresult result, const char *noun,
                              const char *name)
{
    if (result == CUDA_ERROR_NOT_FOUND)
        return VIA_FAIL(VIA_ERROR_NOT_FOUND,
                        "the module has no %s '%s'; in CUDA C, declare it extern \"C\"", noun,
                        name);
    return via_cuda_check(via_cuda_of(side), result, "looking up a symbol");
}

static via_status function(via_compute_side *side, void *module, const char *name, void **found)
{
    return check_found(side,
                       via_cuda_of(side)->cuModuleGetFunction((CUfunction *)found, module, name),
                       "kernel", name);
}

static via_status global(via_compute_side *side, void *module, const char *name, void **pointer,
                         size_t *size)
{
    CUdeviceptr address = 0;
    VIA_TRY(check_found(side, via_cuda_of(side)->cuModuleGetGlobal(&address, size, module, name),
                        "global", name));
    *pointer = via_cuda_pointer(address);
    return VIA_OK;
}

static via_status check_arguments(const via_cuda_driver *driver, const via_launch_desc *desc,
                                  const size_t *sizes)
{
    for (uint32_t i = 0; sizes && driver->parameter_info && i <= desc->argument_count; i++) {
        size_t size = 0;
        bool exists =
            driver->parameter_info(desc->function.handle, i, &(size_t){0}, &size) == CUDA_SUCCESS;
        if (exists != (i < desc->argument_count))
            return VIA_FAIL(VIA_ERROR_INVALID_ARGUMENT, "the kernel takes %s than %u arguments",
                            exists ? "more" : "fewer", desc->argument_count);
        if (exists && size != sizes[i])
            return VIA_FAIL(VIA_ERROR_INVALID_ARGUMENT,
                            "the kernel's argument %u has %zu bytes, not %zu", i + 1, size,
                            sizes[i]);
    }
    return VIA_OK;
}

static via_status launch(via_compute_side *side, const via_launch_desc *desc, void **values,
                         const size_t *sizes)
{
    const via_cuda_driver *driver = via_cuda_of(side);
    const uint32_t *grid = desc->grid;
    const uint32_t *block = desc->block;
    VIA_TRY(check_arguments(driver, desc, sizes));

    CUresult result =
        driver->cuLaunchKernel(desc->function.handle, grid[0], grid[1], grid[2], block[0], block[1],
                               block[2], desc->shared_bytes, desc->stream, values, NULL);
    if (result == CUDA_ERROR_INVALID_VALUE || result == CUDA_ERROR_LAUNCH_OUT_OF_RESOURCES)
        return VIA_FAIL(VIA_ERROR_OUT_OF_RANGE,
                        "the device cannot run %u by %u by %u blocks of %u by %u by %u threads "
                        "with %u shared bytes",
                        grid[0], grid[1], grid[2], block[0], block[1], block[2],
                        desc->shared_bytes);
    return via_cuda_check(driver, result, "cuLaunchKernel");
}

const via_loader_ops via_cuda_loader_ops = {architecture, load, unload, function, global, launch};
