/* What the formats share that a library opens and unpacks. */
#ifndef VIA_IO_BINARY_CONTAINER_H
#define VIA_IO_BINARY_CONTAINER_H

#include "io/frame.h"

/* A library can open an ordinary file by its path, and then `*image` stays NULL. A pipe or gzip is
 * read into memory, whose size becomes the source's. Free it after a failure too. */
via_status io_container_load(const io_frame *frame, void **image);

/* Refuses data that would unpack to far more than a file of that size can really hold. */
via_status io_container_check_growth(const source *source, double unpacked, uint64_t packed);

#endif
