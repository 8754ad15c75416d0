#include "gl/driver/format.h"

#include "base/format_list.h"

static const GLenum internal_formats[] = {
#define LIST(name, type, channels, bits, vulkan, opengl) [VIA_FORMAT_##name] = GL_##opengl,
    VIA_FORMATS(LIST)
#undef LIST
};

via_gl_format via_gl_format_of(via_format format)
{
    static const GLenum plain[] = {0, GL_RED, GL_RG, GL_RGB, GL_RGBA};
    static const GLenum whole[] = {0, GL_RED_INTEGER, GL_RG_INTEGER, GL_RGB_INTEGER,
                                   GL_RGBA_INTEGER};
    static const GLenum unsigned_types[] = {0, GL_UNSIGNED_BYTE, GL_UNSIGNED_SHORT, 0,
                                            GL_UNSIGNED_INT};
    static const GLenum signed_types[] = {0, GL_BYTE, GL_SHORT, 0, GL_INT};

    const via_format_info *info = via_format_get_info(format);
    uint32_t bytes = info->texel_size / info->channels;
    GLenum internal = internal_formats[format];
    switch (info->type) {
    case VIA_CHANNEL_UINT:
        return (via_gl_format){internal, whole[info->channels], unsigned_types[bytes]};
    case VIA_CHANNEL_SINT:
        return (via_gl_format){internal, whole[info->channels], signed_types[bytes]};
    case VIA_CHANNEL_FLOAT:
        return (via_gl_format){internal, plain[info->channels],
                               bytes == 2 ? GL_HALF_FLOAT : GL_FLOAT};
    case VIA_CHANNEL_DEPTH:
        return (via_gl_format){internal, GL_DEPTH_COMPONENT, GL_FLOAT};
    default:
        return (via_gl_format){internal, plain[info->channels], unsigned_types[bytes]};
    }
}

via_format via_gl_find_format(GLenum internal)
{
    /* A texture that was made with an unsized format reports that. */
    if (internal == GL_RGBA || internal == GL_RGB)
        return internal == GL_RGBA ? VIA_FORMAT_RGBA8_UNORM : VIA_FORMAT_RGB8_UNORM;

    for (uint32_t format = 1; format < VIA_COUNT(internal_formats); format++) {
        if (internal_formats[format] == internal)
            return (via_format)format;
    }
    return VIA_FORMAT_NONE;
}

GLenum via_gl_target_of(via_shape shape)
{
    static const GLenum targets[] = {
        [VIA_SHAPE_2D] = GL_TEXTURE_2D,
        [VIA_SHAPE_3D] = GL_TEXTURE_3D,
        [VIA_SHAPE_ARRAY] = GL_TEXTURE_2D_ARRAY,
        [VIA_SHAPE_CUBE] = GL_TEXTURE_CUBE_MAP,
    };
    return targets[shape];
}

void via_gl_write_level(const via_gl_table *gl, GLuint texture, const via_resource_info *info,
                        uint32_t level, const void *texels)
{
    via_gl_format format = via_gl_format_of(info->format);
    via_level size = via_level_of(info, level);
    if (info->shape == VIA_SHAPE_2D)
        gl->TextureSubImage2D(texture, (GLint)level, 0, 0, (GLsizei)size.width,
                              (GLsizei)size.height, format.channels, format.type, texels);
    else
        gl->TextureSubImage3D(texture, (GLint)level, 0, 0, 0, (GLsizei)size.width,
                              (GLsizei)size.height, (GLsizei)size.depth, format.channels,
                              format.type, texels);
}

void via_gl_read_level(const via_gl_table *gl, GLuint texture, const via_resource_info *info,
                       uint32_t level, void *texels)
{
    via_gl_format format = via_gl_format_of(info->format);
    gl->GetTextureImage(texture, (GLint)level, format.channels, format.type,
                        (GLsizei)via_level_of(info, level).size, texels);
}
