#include "kernels/simulate/collide.h"

#include "kernels/common/elements.cuh"

via_status via_collide_cuda(const via_collide_job *job, via_stream stream)
{
    constexpr unsigned block_size = 128;
    if (job->action == VIA_COLLIDE_MOVE) {
        via_run_elements<via_collide_move>(*job, job->count, stream, block_size);
    } else {
        via_run_elements<via_collide_enlist>(*job, job->count, stream, block_size);
        via_run_elements<via_collide_sort>(*job, job->count, stream, block_size);
        via_run_elements<via_collide_touch>(*job, job->count, stream, block_size);
    }
    return via_check_launches("the collisions");
}
