/* NVTX ranges round hand-overs, for Nsight's timelines. With no profiler attached they cost one
 * test of a pointer. */
#ifndef VIA_INTEROP_HAND_OVER_TRACE_H
#define VIA_INTEROP_HAND_OVER_TRACE_H

#include <viaduct/base.h>

void via_trace_begin(const char *name);

/* Returns `status`. */
via_status via_trace_end(via_status status);

#endif
