/* Values to scan that change with time: noise on travelling waves. */
#ifndef VIA_KERNELS_SCAN_WAVES_H
#define VIA_KERNELS_SCAN_WAVES_H

#include "kernels/common/hash.h"
#include "kernels/common/kernel.h"
#include "kernels/common/scalar.h"

#define VIA_WAVES_HEIGHT 8
#define VIA_WAVES_PER_THREAD 8U

typedef struct via_waves_job {
    void *values;
    uint64_t count;
    uint32_t seed;
    float time;
    via_scalar type;
} via_waves_job;

extern const via_kernel via_waves_kernel;

/* Close to a sine of so many turns, and the same on both compute sides. */
VIA_ELEMENT float via_wave(float turns)
{
    float phase = 2 * (turns - floorf(turns)) - 1;
    return 4 * phase * (fabsf(phase) - 1);
}

/* From -8 to 8, so that a sum wanders; for an unsigned type, from 0 to 16. */
VIA_ELEMENT void via_waves_element(const via_waves_job *job, uint64_t i)
{
    float place = (float)i / (float)job->count;
    float swell = via_wave(2 * place - job->time) + 0.6F * via_wave(7 * place + 2 * job->time);
    float spread = 1.8F + 1.4F * via_wave(3 * place + job->time);
    float value = 3 * swell + spread * (2 * via_hash_unit(job->seed, i) - 1);

    if (job->type == VIA_SCALAR_U32 || job->type == VIA_SCALAR_U64)
        value += VIA_WAVES_HEIGHT;
    if (job->type != VIA_SCALAR_F32 && job->type != VIA_SCALAR_F64)
        value = rintf(value);
    via_store(job->type, job->values, i, via_from_float(job->type, value));
}

#endif
