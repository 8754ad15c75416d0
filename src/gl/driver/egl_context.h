/* An OpenGL context with no window, on EGL's device or surfaceless platform. */
#ifndef VIA_GL_DRIVER_EGL_CONTEXT_H
#define VIA_GL_DRIVER_EGL_CONTEXT_H

#include <viaduct/base.h>

typedef struct via_egl_context {
    void *display;
    void *handle;
} via_egl_context;

/* Makes it current. `device` is as in via_bridge_desc: the CUDA device to prefer, or 0 for the most
 * capable GPU. Errors: VIA_ERROR_NO_OPENGL. */
via_status via_egl_create(uint32_t device, via_egl_context *context);

/* Accepts a context that was never made. */
void via_egl_destroy(via_egl_context *context);

via_status via_egl_make_current(const via_egl_context *context);
void via_egl_release(const via_egl_context *context);

#endif
