#include "kernels/common/dispatch.h"

#include "base/common.h"

via_status via_dispatch(const via_kernel *kernel, via_bridge *bridge, const void *job, size_t size,
                        via_stream stream)
{
    const via_bridge_info *info = via_bridge_get_info(bridge);
    if ((info->capabilities & VIA_CAPABILITY_HOST_KERNELS) && kernel->cpu)
        return via_stream_call(bridge, stream, kernel->cpu, job, size);
    if (!(info->capabilities & VIA_CAPABILITY_CUDA_KERNELS) || !kernel->cuda)
        return VIA_FAIL(VIA_ERROR_UNSUPPORTED, "the compute side '%s' has no kernel for %s",
                        via_compute_name(info->compute), kernel->name);

    if (via_context_push(bridge) != VIA_OK)
        return VIA_ERROR_DEVICE_LOST;
    via_status status = kernel->cuda(job, stream);
    via_context_pop(bridge);
    return status;
}
