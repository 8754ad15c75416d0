#include "kernels/testing/fill.h"

#include "kernels/common/elements.cuh"

via_status via_fill_cuda(const via_fill_job *job, via_stream stream)
{
    via_run_elements<via_fill_element>(*job, job->count, stream);
    return via_check_launches("the fill kernel");
}
