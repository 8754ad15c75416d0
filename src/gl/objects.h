/* OpenGL buffers, textures and renderbuffers: making them, and asking what they are. */
#ifndef VIA_GL_OBJECTS_H
#define VIA_GL_OBJECTS_H

#include "gl/driver/format.h"

typedef struct via_gl_object {
    GLuint name;
    GLenum target;        /* 0 for a buffer */
    via_gl_format format; /* of an image, once it has been created or inspected */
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

/* Fills the object's format, and all of `info` but the label. It raises no OpenGL error. */
via_status via_gl_object_inspect(const via_gl_table *gl, via_gl_object *object,
                                 via_resource_info *info);

/* How a texture addresses its storage. */
typedef struct via_gl_texture_range {
    uint32_t base_level;
    /* Of immutable storage, which a view shares with another texture. Otherwise 0. */
    uint32_t first_level;
    uint32_t levels;
    uint32_t first_layer;
} via_gl_texture_range;

via_gl_texture_range via_gl_texture_get_range(const via_gl_table *gl, GLuint texture);

/* Refuses an object that has been deleted, or whose storage has changed size or format. */
via_status via_gl_object_verify(const via_gl_table *gl, via_gl_object object,
                                const via_resource_info *info);

#endif
