/* Maps and unmaps the bridge's scratch batch: the hand-overs to and from the compute side. */
#ifndef VIA_INTEROP_HAND_OVER_MAP_H
#define VIA_INTEROP_HAND_OVER_MAP_H

#include "interop/hand_over/batch.h"

via_status via_map_batch(via_bridge *bridge, via_stream stream, via_mapping *mappings);
via_status via_unmap_batch(via_bridge *bridge, via_stream stream);

#endif
