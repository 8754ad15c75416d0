/* OpenGL buffers, textures and renderbuffers: making them, and asking what they are. */
#ifndef VIA_GL_OBJECTS_H
#define VIA_GL_OBJECTS_H

#include "support/opengl_format.h"

typedef struct via_gl_object {
    GLuint name;
    GLenum target; /* 0 for a buffer */
} via_gl_object;

typedef struct via_gl_memory {
    GLuint name;     /* 0 for storage that OpenGL allocates */
    GLuint64 offset; /* of a buffer */
    bool linear;
} via_gl_memory;

via_status via_gl_check_image(const via_gl_table *gl, const via_resource_info *info);

/* Delete it after a failure too. */
via_status via_gl_object_create(const via_gl_table *gl, const via_resource_info *info,
                                via_gl_memory memory, via_gl_object *object);
void via_gl_object_delete(const via_gl_table *gl, via_gl_object object);

/* Fills all but the label. It raises no OpenGL error. */
via_status via_gl_object_inspect(const via_gl_table *gl, via_gl_object object,
                                 via_resource_info *info);

/* Refuses an object that has been deleted, or whose storage has changed size or format. */
via_status via_gl_object_verify(const via_gl_table *gl, via_gl_object object,
                                const via_resource_info *info);

#endif
