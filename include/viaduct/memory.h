/* The pool from which a bridge takes the memory of resources, and the allocator from which the
 * library takes host memory. See docs/memory.md. */
#ifndef VIADUCT_MEMORY_H
#define VIADUCT_MEMORY_H

#include <viaduct/bridge.h>

VIA_BEGIN_C

typedef struct via_pool_usage {
    size_t struct_size;
    uint64_t limit;        /* of idle_bytes */
    uint64_t idle_bytes;   /* that nothing uses, and via_bridge_trim would free */
    uint64_t active_bytes; /* of the pool's blocks that hold a resource or memory */
} via_pool_usage;

/* Collects, then frees idle memory, oldest first, until at most `keep_bytes` are left. If it frees
 * anything, CUDA may wait for every running kernel, whatever timeout_ms is.
 * Errors: VIA_ERROR_NO_CONTEXT, VIA_ERROR_WRONG_CONTEXT. */
VIA_EXPORT via_status via_bridge_trim(via_bridge *bridge, uint64_t keep_bytes);

/* Sets how much idle memory the bridge may keep. A call that passes the limit, this one included,
 * trims the pool to half of it. The default is a sixteenth of compute_memory, and at most 1 GiB.
 * With 0, whatever is created afterwards has an allocation of its own, which is freed with it. */
VIA_EXPORT via_status via_bridge_set_pool_limit(via_bridge *bridge, uint64_t bytes);

/* Fills `usage` up to its struct_size, which the caller sets. Works on a lost bridge too. */
VIA_EXPORT via_status via_bridge_get_pool_usage(via_bridge *bridge, via_pool_usage *usage);

/* Both functions may be called on any thread and under a bridge's lock, so they must call neither
 * Viaduct nor CUDA. */
typedef struct via_allocator {
    size_t struct_size;
    /* `size` is not 0, and `alignment` is a power of two, at most a page. NULL means no memory. */
    void *(*allocate)(void *user, size_t size, size_t alignment);
    void (*release)(void *user, void *memory); /* never of NULL */
    void *user;
} via_allocator;

/* Sets where libviaduct takes host memory, for the whole process. NULL means the C library. No
 * other thread may be calling Viaduct, and no bridge or via_machine may exist.
 * Errors: VIA_ERROR_INVALID_ARGUMENT, VIA_ERROR_INVALID_DESCRIPTOR. */
VIA_EXPORT via_status via_set_allocator(const via_allocator *allocator);

VIA_END_C

#endif
