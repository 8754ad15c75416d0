/* cuMemFree waits for every running kernel. The calls of virtual memory management do not (driver
 * 580 on an H100), so blocks are made with those wherever the device has them. */
#include "interop/cuda/memory.h"

#include "base/common.h"
#include "interop/cuda/driver.h"

static via_status explain(const via_compute_side *side, size_t size, via_status status)
{
    if (status != VIA_ERROR_OUT_OF_MEMORY)
        return status;
    return VIA_FAIL(status, "%.0f MiB do not fit in what is free of the %.0f MiB of %s",
                    (double)size / VIA_MEBIBYTE, (double)side->memory / VIA_MEBIBYTE, side->name);
}

via_status via_cuda_memory_create(via_compute_side *side, size_t size, void **memory)
{
    if (size > side->memory)
        return explain(side, size, VIA_ERROR_OUT_OF_MEMORY);

    CUdeviceptr address = 0;
    VIA_TRY(explain(side, size, VIA_CUDA(via_cuda_of(side), cuMemAlloc, &address, size)));
    *memory = via_cuda_pointer(address);
    return VIA_OK;
}

void via_cuda_memory_destroy(via_compute_side *side, void *memory)
{
    if (memory)
        (void)via_cuda_of(side)->cuMemFree((CUdeviceptr)memory);
}

static CUmemAllocationProp device_memory(const via_cuda_side *cuda)
{
    return (CUmemAllocationProp){.type = CU_MEM_ALLOCATION_TYPE_PINNED,
                                 .location = {CU_MEM_LOCATION_TYPE_DEVICE, cuda->device}};
}

via_status via_cuda_find_granularity(via_cuda_side *cuda)
{
    int supported = 0;
    CUmemAllocationProp kind = device_memory(cuda);
    VIA_TRY(VIA_CUDA(&cuda->driver, cuDeviceGetAttribute, &supported,
                     CU_DEVICE_ATTRIBUTE_VIRTUAL_MEMORY_MANAGEMENT_SUPPORTED, cuda->device));
    if (!supported)
        return VIA_OK;
    return VIA_CUDA(&cuda->driver, cuMemGetAllocationGranularity, &cuda->granularity, &kind,
                    CU_MEM_ALLOC_GRANULARITY_MINIMUM);
}

static size_t mapped_size(const via_cuda_side *cuda, size_t size)
{
    return (size + cuda->granularity - 1) / cuda->granularity * cuda->granularity;
}

/* The mapping keeps the memory, so its handle is released at once. */
static via_status map_new_memory(const via_cuda_side *cuda, CUdeviceptr address, size_t size)
{
    const via_cuda_driver *driver = &cuda->driver;
    CUmemAllocationProp kind = device_memory(cuda);
    CUmemGenericAllocationHandle allocation = 0;
    VIA_TRY(VIA_CUDA(driver, cuMemCreate, &allocation, size, &kind, 0));
    via_status status = VIA_CUDA(driver, cuMemMap, address, size, 0, allocation, 0);
    (void)driver->cuMemRelease(allocation);
    VIA_TRY(status);

    CUmemAccessDesc access = {kind.location, CU_MEM_ACCESS_FLAGS_PROT_READWRITE};
    status = VIA_CUDA(driver, cuMemSetAccess, address, size, &access, 1);
    if (status != VIA_OK)
        (void)driver->cuMemUnmap(address, size);
    return status;
}

via_status via_cuda_block_create(via_compute_side *side, size_t size, void **block)
{
    const via_cuda_side *cuda = (via_cuda_side *)side;
    if (cuda->granularity == 0 || size > side->memory)
        return via_cuda_memory_create(side, size, block);

    size = mapped_size(cuda, size);
    CUdeviceptr address = 0;
    VIA_TRY(VIA_CUDA(&cuda->driver, cuMemAddressReserve, &address, size, cuda->granularity, 0, 0));
    via_status status = map_new_memory(cuda, address, size);
    if (status == VIA_OK)
        *block = via_cuda_pointer(address);
    else
        (void)cuda->driver.cuMemAddressFree(address, size);
    return explain(side, size, status);
}

void via_cuda_block_destroy(via_compute_side *side, void *block, size_t size)
{
    const via_cuda_side *cuda = (via_cuda_side *)side;
    if (cuda->granularity == 0) {
        via_cuda_memory_destroy(side, block);
        return;
    }

    (void)cuda->driver.cuMemUnmap((CUdeviceptr)block, mapped_size(cuda, size));
    (void)cuda->driver.cuMemAddressFree((CUdeviceptr)block, mapped_size(cuda, size));
}
