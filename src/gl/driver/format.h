/* Formats and shapes, in OpenGL's words. */
#ifndef VIA_GL_DRIVER_FORMAT_H
#define VIA_GL_DRIVER_FORMAT_H

#include "base/layout.h"
#include "gl/driver/table.h"

typedef struct via_gl_format {
    GLenum internal;
    GLenum channels; /* with these two, a transfer does not convert texels */
    GLenum type;
} via_gl_format;

via_gl_format via_gl_format_of(via_format format);

/* VIA_FORMAT_NONE if none matches. */
via_format via_gl_find_format(GLenum internal);

GLenum via_gl_target_of(via_shape shape);

/* Moves one level between a texture and packed texels. The pixel store is tight, and `texels` is an
 * offset if a pixel buffer is bound. */
void via_gl_write_level(const via_gl_table *gl, GLuint texture, const via_resource_info *info,
                        uint32_t level, const void *texels);
void via_gl_read_level(const via_gl_table *gl, GLuint texture, const via_resource_info *info,
                       uint32_t level, void *texels);

#endif
