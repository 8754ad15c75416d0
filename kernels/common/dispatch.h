/* Queues a job on whichever compute side a bridge has. */
#ifndef VIA_KERNELS_COMMON_DISPATCH_H
#define VIA_KERNELS_COMMON_DISPATCH_H

#include <viaduct/compute.h>

static inline via_status via_pop_after(via_bridge *bridge, via_status status)
{
    via_context_pop(bridge);
    return status;
}

#define VIA_DISPATCH_CPU(kernel, bridge, job, stream)                                              \
    via_stream_call(bridge, stream, kernel##_cpu, job, sizeof *(job))

/* `kernel` names the pair kernel_cuda and kernel_cpu. */
#ifdef VIA_WITH_CUDA
#define VIA_DISPATCH(kernel, bridge, job, stream)                                                  \
    (via_bridge_get_info(bridge)->compute == VIA_COMPUTE_CPU                                       \
         ? VIA_DISPATCH_CPU(kernel, bridge, job, stream)                                           \
     : via_context_push(bridge) == VIA_OK ? via_pop_after(bridge, kernel##_cuda(job, stream))      \
                                          : VIA_ERROR_DEVICE_LOST)
#else
#define VIA_DISPATCH VIA_DISPATCH_CPU
#endif

#endif
