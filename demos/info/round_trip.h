/* Proof that a path works. */
#ifndef DEMOS_INFO_ROUND_TRIP_H
#define DEMOS_INFO_ROUND_TRIP_H

#include <viaduct/bridge.h>

/* Makes the bridge, and for a few frames sends a stamp from a kernel to graphics and another back.
 * A failure leaves the bridge open, since closing it may hang: end the process. */
via_status round_trip_run(const via_bridge_desc *desc);

#endif
