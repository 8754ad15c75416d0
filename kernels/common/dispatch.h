/* Queues a job on whichever compute side a bridge has. */
#ifndef VIA_KERNELS_COMMON_DISPATCH_H
#define VIA_KERNELS_COMMON_DISPATCH_H

#include "kernels/common/kernel.h"

/* The job is copied; on the CPU side, only its first `size` bytes.
 * Errors: VIA_ERROR_UNSUPPORTED (the kernel has no entry for the bridge's compute side). */
via_status via_dispatch(const via_kernel *kernel, via_bridge *bridge, const void *job, size_t size,
                        via_stream stream);

/* `name` stands for the kernel name_kernel, and `job` must point to a name_job. */
#define VIA_DISPATCH(name, bridge, job, stream)                                                    \
    via_dispatch(&name##_kernel, bridge, (const name##_job *){job}, sizeof(name##_job), stream)

#endif
