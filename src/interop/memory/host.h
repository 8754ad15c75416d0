/* libviaduct's host memory, from the C library or from the program's allocator. */
#ifndef VIA_INTEROP_MEMORY_HOST_H
#define VIA_INTEROP_MEMORY_HOST_H

#include <stdlib.h>
#include <viaduct/memory.h>

bool via_host_has_allocator(void);
void *via_host_ask_allocator(size_t count, size_t size_each);
void *via_host_count(void *memory);

/* As calloc. It is a macro so that the fault cases can tell its callers apart. */
#define VIA_ALLOCATE(count, size_each)                                                             \
    via_host_count(via_host_has_allocator() ? via_host_ask_allocator(count, size_each)             \
                                            : calloc(count, size_each))

/* NULL is accepted. */
void via_free(void *memory);

/* As via_aligned_alloc and via_aligned_free. */
void *via_host_allocate_aligned(size_t alignment, size_t size);
void via_host_free_aligned(void *memory);

#endif
