/* A kernel for the conformance cases: it pauses, then copies bytes or writes one number. */
#ifndef VIA_KERNELS_TESTING_MOVE_H
#define VIA_KERNELS_TESTING_MOVE_H

#include "kernels/common/kernel.h"
#include "kernels/common/portable.h"

typedef struct via_move_job {
    uint8_t *to;
    const uint8_t *from; /* if NULL, the bytes are those of `stamp`, over and over */
    size_t size;
    uint32_t stamp;
    uint32_t pause_us;
} via_move_job;

extern const via_kernel via_move_kernel;

VIA_ELEMENT void via_move_byte(const via_move_job *job, size_t i)
{
    uint32_t byte = job->from ? job->from[i] : job->stamp >> 8 * (i % sizeof job->stamp);
    job->to[i] = (uint8_t)byte;
}

#endif
