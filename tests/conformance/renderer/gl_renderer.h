/* The painter on OpenGL, for cases that make their own calls. */
#ifndef CONFORMANCE_RENDERER_GL_RENDERER_H
#define CONFORMANCE_RENDERER_GL_RENDERER_H

#include "gl/driver/format.h"
#include "tests/conformance/renderer/renderer.h"

typedef struct gl_painter {
    painter base;
    via_gl_table gl;
    GLuint tray;
    GLuint ballast;
    via_gl_use held;
} gl_painter;

static inline const via_gl_table *gl_of(const painter *painter)
{
    return &((const gl_painter *)painter)->gl;
}

#endif
