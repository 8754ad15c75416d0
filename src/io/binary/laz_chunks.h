/* How a LAZ file is divided. LASzip trusts what a file says, so all of that is checked here. */
#ifndef VIA_IO_BINARY_LAZ_CHUNKS_H
#define VIA_IO_BINARY_LAZ_CHUNKS_H

#include "io/binary/las_header.h"

#define LAZ_POINTER_SIZE 8 /* the offset of the chunk table, which comes before the points */

typedef struct laz_chunks {
    uint64_t table; /* its offset, where the points end; 0 if the file has no chunks */
    uint64_t size;  /* in points; 0 if they differ */
    uint64_t most;  /* points: more than the frame's count, if only decoding can tell */

    /* The first points of runs of chunks, where those differ in size. Free it. */
    uint64_t *starts;
    size_t start_count;
} laz_chunks;

/* The source is at the points, and has a size. The frame's count may be corrected. */
via_status io_laz_read_chunks(io_frame *frame, const las_header *header, laz_chunks *chunks);

/* The end of the run of whole chunks that starts at point `first`. `run` counts them. */
uint64_t io_laz_run_end(const laz_chunks *chunks, uint64_t first, size_t run);

#endif
