#include "kernels/testing/move.h"

#include <unistd.h>

void via_move_cpu(const void *arguments)
{
    via_move_job job = *(const via_move_job *)arguments;
    if (job.pause_us != 0)
        (void)usleep(job.pause_us);
    for (size_t i = 0; i < job.size; i++)
        via_move_byte(&job, i);
}
