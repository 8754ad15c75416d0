/* Drawing a shared vertex buffer through OpenGL's pipeline, and the glow after it. */
#ifndef VIA_VIEW_PRESENT_GL_PIPELINE_RASTER_H
#define VIA_VIEW_PRESENT_GL_PIPELINE_RASTER_H

#include "kit/opengl_points.h"

typedef struct via_gl_pipeline_raster {
    via_gl_points points;
    GLuint glow;
    GLuint constants;
    GLuint levels;
    GLuint framebuffers[VIA_BLENDS];
    GLuint light;
    GLuint depth;
    GLuint picture; /* the presenter's */
} via_gl_pipeline_raster;

via_status via_gl_pipeline_raster_create(const via_gl_table *gl, via_gl_pipeline_raster *raster);
void via_gl_pipeline_raster_destroy(const via_gl_table *gl, via_gl_pipeline_raster *raster);

void via_gl_pipeline_raster_attach(const via_gl_table *gl, via_gl_pipeline_raster *raster,
                                   GLuint picture, GLsizei width, GLsizei height);
void via_gl_pipeline_raster_draw(const via_gl_table *gl, const via_gl_pipeline_raster *raster,
                                 GLuint points, uint32_t count, const via_point_style *style);

/* Blends pixels with premultiplied alpha over the picture. */
void via_gl_pipeline_raster_overlay(const via_gl_table *gl, const via_gl_pipeline_raster *raster,
                                    GLuint pixels, GLsizei width, GLsizei height);

/* Deletes the texture, if there is one, and makes another. */
void via_gl_renew_texture(const via_gl_table *gl, GLuint *texture, GLenum format, GLsizei width,
                          GLsizei height);

#endif
