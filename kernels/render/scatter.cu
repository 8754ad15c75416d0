#include "kernels/render/scatter.h"

#include "kernels/common/elements.cuh"

via_status via_scatter_cuda(const via_scatter_job *job, via_stream stream)
{
    via_run_elements<via_scatter_element>(*job, job->count, stream);
    return via_check_launches("the conversion of points");
}
