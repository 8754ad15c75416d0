/* A resource's contents in memory that only the compute side sees: on the staged transport, and
 * with no graphics. The bridge's lock is not held. */
#ifndef VIA_INTEROP_RESOURCES_PRIVATE_MEMORY_H
#define VIA_INTEROP_RESOURCES_PRIVATE_MEMORY_H

#include "interop/bridge/resource_state.h"

/* Fills in the resource's levels. */
via_status via_resource_allocate(via_bridge *bridge, via_resource_state *resource);
void via_resource_deallocate(via_bridge *bridge, via_resource_state *resource);

#endif
