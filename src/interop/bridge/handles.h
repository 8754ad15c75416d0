/* Checked handles. An id holds its bridge, a generation and an index. */
#ifndef VIA_INTEROP_BRIDGE_HANDLES_H
#define VIA_INTEROP_BRIDGE_HANDLES_H

#include <viaduct/base.h>

#define VIA_OWNER_SHIFT 44

typedef enum via_kind {
    VIA_KIND_FREE,
    VIA_KIND_RESOURCE,
    VIA_KIND_RING, /* this and the rest are child objects */
    VIA_KIND_SEMAPHORE,
    VIA_KIND_MODULE,
    VIA_KIND_LINK,
    VIA_KIND_SCANNER,
} via_kind;

typedef struct via_handle_slot {
    void *object;
    via_kind kind;
    uint32_t generation;
    uint32_t next_free; /* an index plus one; 0 ends the list */
} via_handle_slot;

typedef struct via_handles {
    uint64_t owner; /* differs between the bridges of a process */
    via_handle_slot *slots;
    uint32_t count;
    uint32_t capacity;
    uint32_t first_free;
} via_handles;

void via_handles_init(via_handles *handles);
void via_handles_destroy(via_handles *handles);

via_status via_handles_add(via_handles *handles, via_kind kind, void *object, uint64_t *id);
via_status via_handles_find(const via_handles *handles, via_kind kind, uint64_t id, void **object);

/* `id` has passed via_handles_find. */
void via_handles_remove(via_handles *handles, uint64_t id);

#endif
