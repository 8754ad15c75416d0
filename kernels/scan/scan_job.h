/* What the scan and compaction kernels and the library that launches them agree on. */
#ifndef VIA_KERNELS_SCAN_SCAN_JOB_H
#define VIA_KERNELS_SCAN_SCAN_JOB_H

#include "kernels/common/scalar.h"

#define VIA_SCAN_THREADS 256
#define VIA_SCAN_WARPS (VIA_SCAN_THREADS / 32)

/* A thread's share of a tile, in vectors of 16 bytes. Each is odd, so that no two share a bank. */
#define VIA_SCAN_LARGE 9
#define VIA_SCAN_SMALL 5
#define VIA_SCAN_GENERAL 7 /* its heads fit in 32 bits */

#define VIA_COLUMN_THREADS 512
#define VIA_COLUMN_ITEMS 8 /* that a thread takes in each turn */

#define VIA_COMPACT_WARP_BYTES VIA_MAX_COMPACT_ELEMENT_SIZE
#define VIA_COMPACT_WARP_ITEMS 1024U /* at most; one bit of a word in each lane */

/* 32 tiles are a group, and 32 groups a run. A longer array takes several launches. */
#define VIA_SCAN_RADIX 32U
#define VIA_SCAN_MOST_TILES (1U << 17)

/* The kernels' family, accumulator and operation. ANY takes the job's operation. Signed sums are
 * left to the unsigned kernels. */
#define VIA_SCAN_SUMS(X, family)                                                                   \
    X(family, U32, SUM) X(family, U64, SUM) X(family, F32, SUM) X(family, F64, SUM)
#define VIA_SCAN_TYPES(X, family, op)                                                              \
    X(family, I32, op)                                                                             \
    X(family, U32, op) X(family, I64, op) X(family, U64, op) X(family, F32, op) X(family, F64, op)
#define VIA_SCAN_KERNELS(X)                                                                        \
    VIA_SCAN_SUMS(X, small)                                                                        \
    VIA_SCAN_SUMS(X, large)                                                                        \
    VIA_SCAN_TYPES(X, large, MIN)                                                                  \
    VIA_SCAN_TYPES(X, large, MAX)                                                                  \
    VIA_SCAN_SUMS(X, general)                                                                      \
    VIA_SCAN_TYPES(X, general, ANY)                                                                \
    VIA_SCAN_TYPES(X, columns, ANY)
#define VIA_SCAN_ANY (VIA_SCAN_PRODUCT + 1)

/* Each 32 bits of a published sum share a 64-bit word with the launch's number, which tells a new
 * sum from a stale one. So nothing is cleared between launches, and no fence is needed. Each has a
 * sector of the cache to itself, so that writing one does not disturb the readers of the next. */
typedef struct via_published_sum {
    unsigned long long words[4];
} via_published_sum;

typedef struct via_scan_scratch {
    via_value carry; /* from one launch to the next */
    unsigned launches;
    unsigned padding[29];
    via_published_sum tiles[VIA_SCAN_MOST_TILES];
    via_published_sum groups[VIA_SCAN_MOST_TILES / VIA_SCAN_RADIX];
    via_published_sum runs[VIA_SCAN_MOST_TILES / VIA_SCAN_RADIX / VIA_SCAN_RADIX]; /* inclusive */
} via_scan_scratch;

/* Where one launch lies in the whole array. */
typedef struct via_scan_launch {
    via_scan_scratch *scratch;
    uint64_t first; /* the position of its first tile; it wraps below 0 to align the tiles */
    bool continues; /* from the carry */
    bool ends;
} via_scan_launch;

/* A position counts elements in the order in which they are scanned. */
typedef struct via_scan_job {
    via_scan_launch launch;
    const void *input;
    void *output;
    uint64_t count;
    via_value initial;
    const void *device_initial;
    void *total;

    uint64_t length; /* of the axis; 0 unless there are several rows or columns */
    uint64_t stride; /* along it, in elements */
    const uint8_t *heads;
    const void *offsets;
    uint64_t offset_count;

    via_scalar type; /* the accumulator's */
    via_scalar input_type;
    via_scalar output_type;
    via_scalar offset_type;
    via_scan_op op;
    bool exclusive;
    bool reverse;
} via_scan_job;

typedef struct via_compact_job {
    via_scan_launch launch;
    const void *input;
    void *output;
    const uint8_t *flags;
    uint64_t count;
    void *kept;
    via_scalar kept_type;
    uint32_t element_size;
} via_compact_job;

/* One array of one type, from its first element to its last. */
VIA_ELEMENT bool via_scan_is_plain(const via_scan_job *job)
{
    return job->input_type == job->type && job->output_type == job->type && !job->reverse &&
           job->length == 0 && !job->heads && !job->offsets;
}

VIA_ELEMENT uint32_t via_compact_warp_items(uint32_t element_size)
{
    uint32_t fitting = VIA_COMPACT_WARP_BYTES / element_size;
    if (fitting > VIA_COMPACT_WARP_ITEMS)
        return VIA_COMPACT_WARP_ITEMS;
    return fitting >= 16 ? fitting / 16 * 16 : fitting; /* every warp's part stays aligned */
}

/* Each is a via_host_function whose arguments are its job, of any length. */
void via_scan_cpu(const void *arguments);
void via_compact_cpu(const void *arguments);

#endif
