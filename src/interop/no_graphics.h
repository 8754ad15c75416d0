/* The graphics side of a bridge with VIA_API_NONE. Its resources are the compute side's own memory,
 * which the ledger orders between streams. */
#ifndef VIA_INTEROP_NO_GRAPHICS_H
#define VIA_INTEROP_NO_GRAPHICS_H

#include "interop/bridge/bridge.h"

via_status via_no_graphics_create(via_bridge *bridge);

#endif
