/* A program and vertex array that draw via_point vertices with shaders/points.vert. */
#ifndef VIA_KIT_OPENGL_POINTS_H
#define VIA_KIT_OPENGL_POINTS_H

#include "gl/driver/table.h"
#include "kernels/render/points.h"

typedef struct via_gl_points {
    GLuint program;
    GLuint sphere_program;
    GLuint vertices;
    GLuint constants;
} via_gl_points;

via_status via_gl_points_create(const via_gl_table *gl, via_gl_points *points);
void via_gl_points_destroy(const via_gl_table *gl, via_gl_points *points);

/* Clears the framebuffer and draws into it, as the style's blend says. Row 0 is the
 * picture's top. */
void via_gl_points_draw(const via_gl_table *gl, const via_gl_points *points, GLuint framebuffer,
                        GLuint buffer, uint32_t count, const via_point_style *style);

/* `fragment` is NULL for a compute shader. */
via_status via_gl_create_program(const via_gl_table *gl, const char *first, const char *fragment,
                                 GLuint *program);

#endif
