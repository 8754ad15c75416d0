/* The painter on OpenGL, for cases that make their own calls. */
#ifndef CONFORMANCE_GL_PAINTER_H
#define CONFORMANCE_GL_PAINTER_H

#include "painter.h"
#include "support/opengl_format.h"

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
