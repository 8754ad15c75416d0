#include "bench/baselines/cub_scan.h"

#include <cub/device/device_scan.cuh>

namespace
{

template <class T> cudaError_t sum(void *scratch, size_t &size, const via_scan_desc &desc)
{
    return cub::DeviceScan::InclusiveSum(
        scratch, size, static_cast<const T *>(desc.input), static_cast<T *>(desc.output),
        static_cast<int>(desc.count), static_cast<cudaStream_t>(desc.stream));
}

} // namespace

via_status cub_scan(void *scratch, size_t *scratch_size, const via_scan_desc *desc)
{
    auto *run = desc->type == VIA_SCALAR_F32   ? sum<float>
                : desc->type == VIA_SCALAR_F64 ? sum<double>
                : desc->type == VIA_SCALAR_U64 ? sum<uint64_t>
                                               : sum<uint32_t>;
    cudaError_t error = run(scratch, *scratch_size, *desc);
    return error == cudaSuccess
               ? VIA_OK
               : via_error_set(VIA_ERROR_DRIVER, "CUB failed with %s", cudaGetErrorName(error));
}
