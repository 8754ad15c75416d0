/* A kernel's fault ends every signal that streams have queued, and graphics would wait for those
 * for ever. While any is outstanding, a thread looks for a fault, so that the bridge releases
 * graphics even if the caller never calls it again. */
#ifndef VIA_INTEROP_BRIDGE_WATCHDOG_H
#define VIA_INTEROP_BRIDGE_WATCHDOG_H

#include "interop/bridge/bridge.h"

/* Neither is called under the lock. Stopping one that has not started does nothing. */
via_status via_watchdog_start(via_bridge *bridge);
void via_watchdog_stop(via_bridge *bridge);

#endif
