/* Where a resource's memory comes from, when the bridge does not allocate it. */
#ifndef VIA_INTEROP_SIDES_ORIGIN_H
#define VIA_INTEROP_SIDES_ORIGIN_H

#include "os/handle.h"

#include <stdbool.h>
#include <stdint.h>

/* Memory that another process or CUDA exported. Importers duplicate the handle. */
typedef struct via_foreign_memory {
    via_os_handle handle;
    uint64_t size;
    uint64_t offset;
    void *pointer; /* set if it is the compute side's own, and then not a dedicated allocation */
} via_foreign_memory;

/* One of these is set. */
typedef struct via_origin {
    const void *object; /* the caller's object, as the graphics side describes one */
    const via_foreign_memory *memory;
} via_origin;

#endif
