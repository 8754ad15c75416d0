/* The caller's OpenGL context: finding it, describing it, and leaving its state alone. */
#ifndef VIA_GL_CONTEXT_H
#define VIA_GL_CONTEXT_H

#include "gl/capabilities.h"
#include "gl/driver/table.h"

#define VIA_GL_ERROR_KINDS 8

typedef struct via_gl_context {
    via_gl_table gl;
    via_gl_desc desc; /* with its defaults filled in */
    void *handle;     /* NULL after via_gl_forget_context */
} via_gl_context;

typedef struct via_gl_errors {
    GLenum pending[VIA_GL_ERROR_KINDS];
} via_gl_errors;

/* `desc` is the caller's, and may be NULL. */
via_status via_gl_context_open(const via_gl_desc *desc, via_gl_context *context);
void via_gl_context_probe(const via_gl_context *context, via_gl_capabilities *capabilities);
via_status via_gl_context_check(const via_gl_context *context);

/* Reading our own errors would clear the caller's, so those are taken first and raised again. */
via_gl_errors via_gl_take_errors(const via_gl_table *gl);
void via_gl_return_errors(const via_gl_table *gl, via_gl_errors errors);

#endif
