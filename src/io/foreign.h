/* Formats that are known and not read. Some are text, and would pass for a table. */
#ifndef VIA_IO_FOREIGN_H
#define VIA_IO_FOREIGN_H

#include "io/source.h"

/* Fails with the format's name and what to do instead, if `start` is of one. */
via_status io_refuse_foreign(const source *source, bytes start);

#endif
