/* What a probe of an OpenGL context found, as plain data. */
#ifndef VIA_GL_CAPABILITIES_H
#define VIA_GL_CAPABILITIES_H

#include "interop/cuda/capabilities.h"

typedef struct via_gl_capabilities {
    bool present;    /* there was a context to look at */
    char error[256]; /* why not */
    char renderer[256];
    char driver[256];
    uint32_t major;
    uint32_t minor;
    bool direct_state_access;
    bool software;
    bool memory_fd; /* and so the UUIDs are known */
    bool semaphore_fd;
    bool timelines;
    uint8_t uuid[VIA_UUID_SIZE];
    uint8_t driver_uuid[VIA_UUID_SIZE];
    uint32_t cuda_device; /* as CUDA sees it, or VIA_NO_DEVICE */
} via_gl_capabilities;

#endif
