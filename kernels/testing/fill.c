#include "kernels/testing/fill.h"

void via_fill_cpu(const void *arguments)
{
    const via_fill_job *job = arguments;
    for (uint64_t i = 0; i < job->count; i++)
        via_fill_element(job, i);
}
