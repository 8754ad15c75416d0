/* The renderer on OpenGL, for cases that make their own calls. */
#ifndef CONFORMANCE_RENDERER_GL_RENDERER_H
#define CONFORMANCE_RENDERER_GL_RENDERER_H

#include "gl/driver/format.h"
#include "tests/conformance/renderer/renderer.h"

typedef struct gl_renderer {
    renderer base;
    via_gl_table gl;
    GLuint host_buffer;
    GLuint ballast;
    via_gl_use held;
} gl_renderer;

static inline const via_gl_table *gl_of(const renderer *renderer)
{
    return &((const gl_renderer *)renderer)->gl;
}

#endif
