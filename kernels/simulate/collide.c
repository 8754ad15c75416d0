#include "kernels/simulate/collide.h"

void via_collide_cpu(const void *arguments)
{
    const via_collide_job job = *(const via_collide_job *)arguments;
    if (job.action == VIA_COLLIDE_MOVE) {
        for (uint32_t i = 0; i < job.count; i++)
            via_collide_move(&job, i);
        return;
    }

    for (uint32_t i = 0; i < job.count; i++)
        via_collide_enlist(&job, i);
    for (uint32_t i = 0; i < job.count; i++)
        via_collide_sort(&job, i);
#pragma omp parallel for schedule(dynamic, 512)
    for (uint32_t i = 0; i < job.count; i++)
        via_collide_touch(&job, i);
}
