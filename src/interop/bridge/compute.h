/* The streams that a bridge makes for its caller. */
#ifndef VIA_INTEROP_BRIDGE_COMPUTE_H
#define VIA_INTEROP_BRIDGE_COMPUTE_H

#include "interop/bridge/bridge.h"

/* Host waits, which release the lock meanwhile. */
via_status via_stream_await(via_bridge *bridge, via_stream stream);
via_status via_streams_await_owned(via_bridge *bridge);

/* Frees what the caller has not. All work has ended. */
void via_streams_destroy(via_bridge *bridge);

/* Holds `stream` back behind the work so far of `earlier`. Both have been checked. */
via_status via_stream_join(via_bridge *bridge, via_stream stream, via_stream earlier);

#endif
