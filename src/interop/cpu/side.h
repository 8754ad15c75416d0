/* The CPU compute side: each stream is a worker thread that runs host functions in order. */
#ifndef VIA_INTEROP_CPU_SIDE_H
#define VIA_INTEROP_CPU_SIDE_H

#include "interop/sides/compute_side.h"

via_status via_cpu_create(uint32_t timeout_ms, via_compute_side **side);

#endif
