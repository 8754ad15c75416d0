/* The private memory that a bridge makes for its caller. */
#ifndef VIA_INTEROP_BRIDGE_MEMORY_H
#define VIA_INTEROP_BRIDGE_MEMORY_H

#include "interop/bridge/bridge.h"

/* Frees what the caller has not. All work has ended. */
void via_memories_destroy(via_bridge *bridge);

#endif
