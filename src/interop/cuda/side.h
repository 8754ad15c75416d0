/* The CUDA compute side. A build without CUDA refuses to create it. */
#ifndef VIA_INTEROP_CUDA_SIDE_H
#define VIA_INTEROP_CUDA_SIDE_H

#include "interop/sides/compute_side.h"

/* Uses the device's primary context unless `context` is given. */
via_status via_cuda_create(uint32_t device, void *context, via_compute_side **side);

#endif
