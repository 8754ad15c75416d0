/* The scan on the CPU side. Sums are formed in tiers of 32, which keeps a float's error
 * within the bound that the CUDA kernel has. */
#include "kernels/scan/scan_job.h"

#define TIER 32
#define TIERS 5

/* NOLINTBEGIN(bugprone-macro-parentheses): types */
#define DEFINE(name, type, wrapping, lowest, highest)                                              \
    VIA_ELEMENT void scan_##name(const via_scan_job *job, via_scan_op op)                          \
    {                                                                                              \
        type sums[TIERS];                                                                          \
        for (int tier = 0; tier < TIERS; tier++)                                                   \
            sums[tier] = tier == TIERS - 1 ? job->initial.name : via_identity_##name(op);          \
                                                                                                   \
        for (uint64_t block = 0; block * TIER < job->count; block++) {                             \
            type before = via_identity_##name(op);                                                 \
            for (int tier = 0; tier < TIERS; tier++)                                               \
                before = via_combine_##name(op, sums[tier], before);                               \
                                                                                                   \
            type sum = via_identity_##name(op);                                                    \
            for (uint64_t i = block * TIER; i < (block + 1) * TIER && i < job->count; i++) {       \
                type through = via_combine_##name(op, sum, ((const type *)job->input)[i]);         \
                ((type *)job->output)[i] =                                                         \
                    via_combine_##name(op, before, job->exclusive ? sum : through);                \
                sum = through;                                                                     \
            }                                                                                      \
                                                                                                   \
            sums[0] = via_combine_##name(op, sums[0], sum);                                        \
            for (uint64_t done = block + 1, tier = 1; done % TIER == 0 && tier < TIERS;            \
                 done /= TIER, tier++) {                                                           \
                sums[tier] = via_combine_##name(op, sums[tier], sums[tier - 1]);                   \
                sums[tier - 1] = via_identity_##name(op);                                          \
            }                                                                                      \
        }                                                                                          \
    }
VIA_SCALARS(DEFINE)
/* NOLINTEND(bugprone-macro-parentheses) */

void via_scan_cpu(const void *arguments)
{
    const via_scan_job job = *(const via_scan_job *)arguments;
#define CASE(name, type, wrapping, lowest, highest)                                                \
    case VIA_SCALAR_##name:                                                                        \
        if (job.op == VIA_SCAN_SUM)                                                                \
            scan_##name(&job, VIA_SCAN_SUM);                                                       \
        else                                                                                       \
            scan_##name(&job, job.op);                                                             \
        break;
    VIA_SWITCH(job.type, CASE)
}
