/* The life of a resource, from creation to its deferred end. Callers hold the lock. */
#ifndef VIA_INTEROP_RESOURCES_RESOURCE_H
#define VIA_INTEROP_RESOURCES_RESOURCE_H

#include "interop/bridge/bridge.h"

#define VIA_LABEL_SIZE 64

struct via_resource_state {
    via_entry entry; /* first, so that the ledger's entry leads back to its record */
    via_resource handle;
    via_resource_info info;
    char label[VIA_LABEL_SIZE];
    via_mapping *levels; /* via_mapping_count of them */
    void *mirror;        /* on the staged transport: the graphics side's */
    bool pinned;
    bool borrows_pointer; /* the compute side's memory is the caller's */
    bool linked;
    via_stream map_stream; /* while it is mapped */
    void *storage;         /* the graphics side's */
    via_resource_state *next_deferred;
};

static inline via_resource_state *via_batch_resource(const via_batch *batch, uint32_t index)
{
    return (via_resource_state *)batch->entries[index];
}

via_status via_resource_find(via_bridge *bridge, via_resource resource, via_resource_state **state);
via_status via_resource_require_image(const via_resource_state *resource, bool image);

/* The record's levels, in memory that graphics does not share. */
via_status via_resource_allocate(via_compute_side *compute, via_resource_state *resource);
void via_resource_deallocate(via_compute_side *compute, via_resource_state *resource);

/* Fills in the defaults, and refuses what a buffer cannot be. */
via_status via_buffer_describe(const via_buffer_desc *desc, via_resource_info *info);

/* A new resource is zeroed. With an `origin`, it adopts that object and its contents. */
via_status via_resource_create(via_bridge *bridge, const via_resource_info *info,
                               const via_origin *origin, via_resource_state **resource);
via_status via_resource_create_buffer(via_bridge *bridge, const via_buffer_desc *desc,
                                      via_resource_state **resource);

/* Gives a record whose work has finished the storage and contents of another, and frees that. */
void via_resource_replace(via_bridge *bridge, via_resource_state *resource,
                          via_resource_state *successor);

/* Ends the handle. The storage waits for via_resources_collect. */
void via_resource_retire(via_bridge *bridge, via_resource_state *resource);

/* Frees the retired records whose work has finished, if this thread may. */
via_status via_resources_collect(via_bridge *bridge);

/* Refuses if any resource is mapped or in graphics. */
via_status via_resources_check_idle(via_bridge *bridge);

/* Frees every record, live or retired. All work has ended. */
void via_resources_destroy(via_bridge *bridge);

#endif
