/* The life of a resource, from creation to its deferred end. Callers hold the lock, which
 * creating, replacing and collecting release while the drivers allocate and free. */
#ifndef VIA_INTEROP_RESOURCES_RESOURCE_H
#define VIA_INTEROP_RESOURCES_RESOURCE_H

#include "interop/resources/deferred.h"

via_status via_resource_find(via_bridge *bridge, via_resource resource, via_resource_state **state);
via_status via_resource_require_image(const via_resource_state *resource, bool image);

/* Fills in the defaults, and refuses what a buffer cannot be. */
via_status via_buffer_describe(const via_buffer_desc *desc, via_resource_info *info);

/* A new resource is zeroed. With an `origin`, it adopts that object and its contents. */
via_status via_resource_create(via_bridge *bridge, const via_resource_info *info,
                               const via_origin *origin, via_resource_state **resource);
via_status via_resource_create_buffer(via_bridge *bridge, const via_buffer_desc *desc,
                                      via_resource_state **resource);

/* Gives a resource whose work has finished the storage and contents of `successor`, which is then
 * freed. */
void via_resource_replace(via_bridge *bridge, via_resource_state *resource,
                          via_resource_state *successor);

/* Ends the handle. The storage waits for via_resources_collect. */
void via_resource_retire(via_bridge *bridge, via_resource_state *resource);

/* Releases the retired resources whose work has finished, if this thread may, and keeps the pool
 * within its limit. */
via_status via_resources_collect(via_bridge *bridge);

/* Refuses if any resource is mapped or in graphics. */
via_status via_resources_check_idle(via_bridge *bridge);

/* Releases every resource, live or retired. All work has ended, and the lock is not held. */
void via_resources_destroy(via_bridge *bridge);

#endif
