/* Finding a file's format from its first bytes. */
#ifndef VIA_IO_REGISTRY_H
#define VIA_IO_REGISTRY_H

#include "io/frame.h"

/* In src/io/binary. They are tried first and in order; NULL ends the list. */
extern const io_format *const io_binary_formats[];

/* Leaves the source at its start, or after a byte-order mark. A format that is known and cannot be
 * read is refused by name. */
via_status io_recognise(source *source, const io_format **format);

#endif
