#include "kernels/scan/blelloch.h"

void via_blelloch_cpu(const void *arguments)
{
    const via_blelloch_job *job = arguments;
    for (uint32_t cell = 0; cell < 1U << job->depth; cell++)
        via_blelloch_element(job, cell);
}
