/* The points of a LAZ file. Its chunks are decoded ahead of the reader, on several threads. */
#ifndef VIA_IO_BINARY_LAZ_H
#define VIA_IO_BINARY_LAZ_H

#include "io/binary/las_header.h"
#include "io/binary/records.h"

typedef struct laz laz;

/* The source is at the points. Close it after a failure too. */
via_status io_laz_open(io_frame *frame, const las_header *header, laz **opened);
via_status io_laz_read(io_frame *frame, laz *laz, const record_layout *layout, size_t *count);
void io_laz_close(laz *laz);

#endif
