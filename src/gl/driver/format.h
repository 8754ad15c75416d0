/* Formats and shapes, in OpenGL's words. */
#ifndef VIA_GL_DRIVER_FORMAT_H
#define VIA_GL_DRIVER_FORMAT_H

#include "base/layout.h"
#include "gl/driver/table.h"

/* EXT_texture_compression_s3tc and EXT_texture_sRGB add no function, so the loader lacks them. */
#define GL_COMPRESSED_RGBA_S3TC_DXT1_EXT 0x83F1
#define GL_COMPRESSED_RGBA_S3TC_DXT3_EXT 0x83F2
#define GL_COMPRESSED_RGBA_S3TC_DXT5_EXT 0x83F3
#define GL_COMPRESSED_SRGB_ALPHA_S3TC_DXT1_EXT 0x8C4D
#define GL_COMPRESSED_SRGB_ALPHA_S3TC_DXT3_EXT 0x8C4E
#define GL_COMPRESSED_SRGB_ALPHA_S3TC_DXT5_EXT 0x8C4F

typedef struct via_gl_format {
    GLenum internal;
    GLenum channels; /* with these two, a transfer does not convert texels */
    GLenum type;     /* both are GL_NONE for a compressed format */
} via_gl_format;

via_gl_format via_gl_format_of(via_format format);

GLenum via_gl_target_of(via_shape shape);

/* Moves one level between a texture and packed texels. The pixel store is tight, and `texels` is an
 * offset if a pixel buffer is bound. */
void via_gl_write_level(const via_gl_table *gl, GLuint texture, via_gl_format format,
                        const via_resource_info *info, uint32_t level, const void *texels);
void via_gl_read_level(const via_gl_table *gl, GLuint texture, via_gl_format format,
                       const via_resource_info *info, uint32_t level, void *texels);

#endif
