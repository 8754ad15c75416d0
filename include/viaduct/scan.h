/* Prefix sums, minima and maxima on the compute side. The conventions in <viaduct/viaduct.h> apply.
 *
 * Integer sums wrap. A NaN makes every later result NaN, under every operation. A float result has
 * the same bits on every run of one compute side; docs/scan.md bounds its error. */
#ifndef VIADUCT_SCAN_H
#define VIADUCT_SCAN_H

#include <viaduct/viaduct.h>

VIA_BEGIN_C

typedef enum via_scan_op {
    VIA_SCAN_SUM = 0,
    VIA_SCAN_MIN = 1,
    VIA_SCAN_MAX = 2,
} via_scan_op;

/* A checked handle to the kernels and their scratch memory. Its scans run one after another, so
 * make one for each stream whose scans should overlap. Zero is never valid. */
typedef struct via_scanner {
    uint64_t id;
} via_scanner;

typedef struct via_scan_desc {
    size_t struct_size;
    const void *input; /* compute memory or a mapping's pointer, aligned to one element */
    void *output;      /* the same; it may be `input`, but must not overlap it otherwise */
    uint64_t count;    /* may be 0 */
    via_scalar type;   /* required */
    via_scan_op op;
    bool exclusive;      /* element i leaves input i out */
    const void *initial; /* one element in host memory, which comes first; default: the identity */
    via_stream stream;
} via_scan_desc;

/* The bridge destroys it unless the caller has. Errors: VIA_ERROR_OUT_OF_MEMORY. */
VIA_EXPORT via_status via_scanner_create(via_bridge *bridge, via_scanner *scanner);

/* Waits for its scans. Graphs that captured one must be gone. A zero handle is accepted.
 * Errors: VIA_ERROR_TIMEOUT. */
VIA_EXPORT via_status via_scanner_destroy(via_bridge *bridge, via_scanner scanner);

/* Queues a scan, and allocates nothing. It can be captured in a graph, which the caller must then
 * keep from running beside the scanner's other scans. */
VIA_EXPORT via_status via_scan(via_bridge *bridge, via_scanner scanner, const via_scan_desc *desc);

VIA_END_C

#endif
