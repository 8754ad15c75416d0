/* Asking CUDA about its devices. A build without CUDA has these functions too, and finds none. */
#ifndef VIA_INTEROP_CUDA_PROBE_H
#define VIA_INTEROP_CUDA_PROBE_H

#include "interop/cuda/capabilities.h"

/* Creates no context. */
void via_cuda_probe(via_cuda_capabilities *capabilities);

/* The ordinal of the device that the current OpenGL context is on, or VIA_NO_DEVICE. */
uint32_t via_cuda_opengl_device(void);

/* The ordinal of the device that a caller's context is on. */
via_status via_cuda_context_device(void *context, uint32_t *device);

#endif
