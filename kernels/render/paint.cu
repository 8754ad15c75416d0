#include "kernels/render/paint.h"

#include "kernels/common/elements.cuh"

via_status via_paint_cuda(const via_paint_job *job, via_stream stream)
{
    via_run_elements<via_paint_element>(*job, job->count, stream);
    return via_check_launches("the painting of the particles");
}
