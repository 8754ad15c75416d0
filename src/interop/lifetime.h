/* The start and end of a bridge, whichever sides it joins. */
#ifndef VIA_INTEROP_LIFETIME_H
#define VIA_INTEROP_LIFETIME_H

#include "interop/bridge/bridge.h"

via_status via_bridge_allocate(via_bridge **bridge);

/* Makes the internal stream and the events. Both sides are set, and the compute side is entered. */
via_status via_bridge_start(via_bridge *bridge);

/* Accepts a half-built bridge. All work has ended. */
void via_bridge_free(via_bridge *bridge);

#endif
