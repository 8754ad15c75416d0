/* What the scan kernels and the library that launches them agree on. */
#ifndef VIA_KERNELS_SCAN_SCAN_JOB_H
#define VIA_KERNELS_SCAN_SCAN_JOB_H

#include "kernels/common/scalar.h"

#define VIA_SCAN_THREADS 256
#define VIA_SCAN_VECTORS 9  /* of 16 bytes for each thread; odd, so that no two share a bank */
#define VIA_SCAN_RESIDENT 6 /* blocks on one of Hopper's multiprocessors */
#define VIA_SCAN_TILE_BYTES ((size_t)VIA_SCAN_THREADS * VIA_SCAN_VECTORS * 16)

/* 32 tiles are a group, and 32 groups a run. A longer array takes several launches. */
#define VIA_SCAN_RADIX 32U
#define VIA_SCAN_MOST_TILES (1U << 17)

/* Each 32 bits of a published sum share a 64-bit word with the launch's number, which tells a new
 * sum from a stale one. So nothing is cleared between launches, and no fence is needed. */
typedef struct via_scan_scratch {
    unsigned long long tickets; /* the launch's number, then the next tile */
    via_value carries[2];       /* from one launch to the next */
    unsigned long long padding[13];
    unsigned long long tiles[2 * VIA_SCAN_MOST_TILES];
    unsigned long long groups[2 * VIA_SCAN_MOST_TILES / VIA_SCAN_RADIX];
    unsigned long long
        runs[2 * VIA_SCAN_MOST_TILES / VIA_SCAN_RADIX / VIA_SCAN_RADIX]; /* inclusive */
} via_scan_scratch;

typedef struct via_scan_job {
    const void *input;
    void *output;
    uint64_t count;
    via_value initial;
    via_scan_scratch *scratch;
    uint32_t launch; /* within this scan; all but the first start from a carry */
    via_scalar type;
    via_scan_op op;
    bool exclusive;
} via_scan_job;

/* A via_host_function whose arguments are a via_scan_job of any length. */
void via_scan_cpu(const void *arguments);

#endif
