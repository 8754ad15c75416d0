/* Memory that only the compute side sees. The bridge's lock is not held. */
#ifndef VIA_INTEROP_MEMORY_PRIVATE_H
#define VIA_INTEROP_MEMORY_PRIVATE_H

#include "interop/bridge/bridge.h"

typedef struct via_private_memory {
    void *pointer;      /* NULL for none */
    via_pool_slot slot; /* if it is small */
    size_t block_size;  /* if it has a block to itself */
} via_private_memory;

/* Its contents are undefined. */
via_status via_private_memory_create(via_bridge *bridge, size_t size, via_private_memory *memory);

/* No work uses it. */
void via_private_memory_destroy(via_bridge *bridge, const via_private_memory *memory);

#endif
