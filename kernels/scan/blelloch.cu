#include "kernels/scan/blelloch.h"

#include "kernels/common/elements.cuh"

via_status via_blelloch_cuda(const via_blelloch_job *job, via_stream stream)
{
    via_run_elements<via_blelloch_element>(*job, 1U << job->depth, stream);
    return via_check_launches("a level of the scan");
}
