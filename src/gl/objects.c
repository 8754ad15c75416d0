#include "gl/objects.h"

#include "gl/internal_formats.h"

static uint32_t limit_of(const via_gl_table *gl, GLenum name)
{
    GLint value = 0;
    gl->GetIntegerv(name, &value);
    return (uint32_t)value;
}

static via_status check_compressed(const via_gl_table *gl, const via_resource_info *info)
{
    GLint supported = GL_TRUE;
    if (gl->VERSION_4_3)
        gl->GetInternalformativ(GL_TEXTURE_2D, via_gl_format_of(info->format).internal,
                                GL_INTERNALFORMAT_SUPPORTED, 1, &supported);
    if (!supported)
        return VIA_FAIL(VIA_ERROR_UNSUPPORTED_FORMAT, "the OpenGL driver lacks that compression");
    if (info->usage & (VIA_USAGE_STORAGE | VIA_USAGE_TARGET))
        return VIA_FAIL(VIA_ERROR_UNSUPPORTED_FORMAT, "OpenGL can only sample compressed images");
    if (info->shape == VIA_SHAPE_3D && info->format < VIA_FORMAT_BC6H_UFLOAT)
        return VIA_FAIL(VIA_ERROR_UNSUPPORTED_FORMAT,
                        "OpenGL compresses 3D textures only as BC6H or BC7");
    return VIA_OK;
}

static via_status check_format(const via_gl_table *gl, const via_resource_info *info)
{
    const via_format_info *format = via_format_get_info(info->format);
    bool depth = via_format_is_depth(info->format);
    bool stores = info->usage & VIA_USAGE_STORAGE;
    if (format->layout == VIA_LAYOUT_COMPRESSED)
        return check_compressed(gl, info);
    if (info->format == VIA_FORMAT_NV12)
        return VIA_FAIL(VIA_ERROR_UNSUPPORTED_FORMAT, "OpenGL has no NV12 textures");
    if (format->blue_first && (stores || (info->usage & VIA_USAGE_TARGET)))
        return VIA_FAIL(VIA_ERROR_UNSUPPORTED_FORMAT, "OpenGL can only sample blue-first images");
    if (depth && info->shape == VIA_SHAPE_3D)
        return VIA_FAIL(VIA_ERROR_UNSUPPORTED_FORMAT, "OpenGL has no 3D depth textures");
    if (depth && stores)
        return VIA_FAIL(VIA_ERROR_UNSUPPORTED_FORMAT, "OpenGL cannot store to it");
    if (format->type == VIA_CHANNEL_SRGB && stores && !(info->usage & VIA_USAGE_MUTABLE_FORMAT))
        return VIA_FAIL(VIA_ERROR_UNSUPPORTED_FORMAT,
                        "OpenGL cannot store to it, except through a UNORM view with "
                        "VIA_USAGE_MUTABLE_FORMAT");
    return VIA_OK;
}

via_status via_gl_check_image(const via_gl_table *gl, const via_resource_info *info)
{
    VIA_TRY(check_format(gl, info));

    uint32_t side = limit_of(gl, info->shape == VIA_SHAPE_3D     ? GL_MAX_3D_TEXTURE_SIZE
                                 : info->shape == VIA_SHAPE_CUBE ? GL_MAX_CUBE_MAP_TEXTURE_SIZE
                                                                 : GL_MAX_TEXTURE_SIZE);
    uint32_t depth =
        info->shape == VIA_SHAPE_ARRAY ? limit_of(gl, GL_MAX_ARRAY_TEXTURE_LAYERS) : side;
    if (VIA_MAX(info->width, info->height) > side || info->depth > depth)
        return VIA_FAIL(VIA_ERROR_OUT_OF_RANGE, "OpenGL allows an extent of %u by %u by %u", side,
                        side, depth);
    return VIA_OK;
}

static void allocate_texture(const via_gl_table *gl, const via_resource_info *info, GLuint memory,
                             GLuint name)
{
    GLenum format = via_gl_format_of(info->format).internal;
    GLsizei levels = (GLsizei)(memory ? via_exported_levels(info) : info->levels);
    GLsizei width = (GLsizei)info->width;
    GLsizei height = (GLsizei)info->height;
    bool flat = info->shape == VIA_SHAPE_2D || info->shape == VIA_SHAPE_CUBE;

    if (memory && flat)
        gl->TextureStorageMem2DEXT(name, levels, format, width, height, memory, 0);
    else if (memory)
        gl->TextureStorageMem3DEXT(name, levels, format, width, height, (GLsizei)info->depth,
                                   memory, 0);
    else if (flat)
        gl->TextureStorage2D(name, levels, format, width, height);
    else
        gl->TextureStorage3D(name, levels, format, width, height, (GLsizei)info->depth);
}

static void create_texture(const via_gl_table *gl, const via_resource_info *info, GLuint memory,
                           bool linear, via_gl_object *object)
{
    const via_format_info *format = via_format_get_info(info->format);
    gl->CreateTextures(object->target, 1, &object->name);
    if (memory)
        gl->TextureParameteri(object->name, GL_TEXTURE_TILING_EXT,
                              linear ? GL_LINEAR_TILING_EXT : GL_OPTIMAL_TILING_EXT);
    allocate_texture(gl, info, memory, object->name);
    gl->TextureParameteri(object->name, GL_TEXTURE_MAX_LEVEL, (GLint)info->levels - 1);

    if (format->blue_first)
        gl->TextureParameteriv(object->name, GL_TEXTURE_SWIZZLE_RGBA,
                               (GLint[]){GL_BLUE, GL_GREEN, GL_RED, GL_ALPHA});

    /* With the default filters, an integer texture would be incomplete. */
    if (format->type == VIA_CHANNEL_UINT || format->type == VIA_CHANNEL_SINT) {
        gl->TextureParameteri(object->name, GL_TEXTURE_MIN_FILTER, GL_NEAREST_MIPMAP_NEAREST);
        gl->TextureParameteri(object->name, GL_TEXTURE_MAG_FILTER, GL_NEAREST);
    }
}

via_status via_gl_object_create(const via_gl_table *gl, const via_resource_info *info,
                                via_gl_memory memory, via_gl_object *object)
{
    object->target = via_gl_target_of(info->shape);
    if (object->target != 0) {
        object->format = via_gl_format_of(info->format);
        create_texture(gl, info, memory.name, memory.linear, object);
        return via_gl_check(gl, "allocating an OpenGL texture");
    }

    gl->CreateBuffers(1, &object->name);
    if (memory.name)
        gl->NamedBufferStorageMemEXT(object->name, (GLsizeiptr)info->size, memory.name,
                                     memory.offset);
    else
        gl->NamedBufferData(object->name, (GLsizeiptr)info->size, NULL, GL_DYNAMIC_COPY);
    return via_gl_check(gl, "allocating an OpenGL buffer");
}

void via_gl_object_delete(const via_gl_table *gl, via_gl_object object)
{
    if (object.target == 0)
        gl->DeleteBuffers(1, &object.name);
    else
        gl->DeleteTextures(1, &object.name);
}

static uint32_t level_value(const via_gl_table *gl, GLuint texture, uint32_t level, GLenum name)
{
    GLint value = 0;
    gl->GetTextureLevelParameteriv(texture, (GLint)level, name, &value);
    return (uint32_t)value;
}

static uint32_t texture_value(const via_gl_table *gl, GLuint texture, GLenum name)
{
    GLint value = 0;
    gl->GetTextureParameteriv(texture, name, &value);
    return (uint32_t)value;
}

static uint32_t view_value(const via_gl_table *gl, GLuint texture, GLenum name)
{
    return gl->VERSION_4_3 || gl->ARB_texture_view ? texture_value(gl, texture, name) : 0;
}

via_gl_texture_range via_gl_texture_get_range(const via_gl_table *gl, GLuint texture)
{
    return (via_gl_texture_range){
        .base_level = texture_value(gl, texture, GL_TEXTURE_BASE_LEVEL),
        .first_level = view_value(gl, texture, GL_TEXTURE_VIEW_MIN_LEVEL),
        .levels = view_value(gl, texture, GL_TEXTURE_VIEW_NUM_LEVELS),
        .first_layer = view_value(gl, texture, GL_TEXTURE_VIEW_MIN_LAYER),
    };
}

/* The levels count as far as they form a chain from level 0. NVIDIA's driver 580 also describes
 * levels beyond the last of a view. */
static GLenum inspect_texture(const via_gl_table *gl, GLuint name, via_resource_info *info)
{
    GLenum internal = level_value(gl, name, 0, GL_TEXTURE_INTERNAL_FORMAT);
    info->width = level_value(gl, name, 0, GL_TEXTURE_WIDTH);
    info->height = level_value(gl, name, 0, GL_TEXTURE_HEIGHT);
    info->depth =
        info->shape == VIA_SHAPE_CUBE ? VIA_CUBE_FACES : level_value(gl, name, 0, GL_TEXTURE_DEPTH);

    uint32_t longest = VIA_MAX(info->width, info->height);
    longest = VIA_MAX(longest, info->shape == VIA_SHAPE_3D ? info->depth : 0);
    uint32_t view_levels = view_value(gl, name, GL_TEXTURE_VIEW_NUM_LEVELS);
    while (longest >> info->levels != 0 && info->levels != view_levels &&
           level_value(gl, name, info->levels, GL_TEXTURE_WIDTH) ==
               VIA_MAX(info->width >> info->levels, 1) &&
           level_value(gl, name, info->levels, GL_TEXTURE_HEIGHT) ==
               VIA_MAX(info->height >> info->levels, 1) &&
           level_value(gl, name, info->levels, GL_TEXTURE_INTERNAL_FORMAT) == internal)
        info->levels++;
    return internal;
}

static uint32_t renderbuffer_value(const via_gl_table *gl, GLuint renderbuffer, GLenum name)
{
    GLint value = 0;
    gl->GetNamedRenderbufferParameteriv(renderbuffer, name, &value);
    return (uint32_t)value;
}

static via_status inspect_flat(const via_gl_table *gl, via_gl_object object,
                               via_resource_info *info, GLenum *internal)
{
    info->depth = 1;
    if (object.target == GL_TEXTURE_RECTANGLE) {
        info->width = level_value(gl, object.name, 0, GL_TEXTURE_WIDTH);
        info->height = level_value(gl, object.name, 0, GL_TEXTURE_HEIGHT);
        *internal = level_value(gl, object.name, 0, GL_TEXTURE_INTERNAL_FORMAT);
        return VIA_OK;
    }

    info->width = renderbuffer_value(gl, object.name, GL_RENDERBUFFER_WIDTH);
    info->height = renderbuffer_value(gl, object.name, GL_RENDERBUFFER_HEIGHT);
    *internal = renderbuffer_value(gl, object.name, GL_RENDERBUFFER_INTERNAL_FORMAT);
    if (renderbuffer_value(gl, object.name, GL_RENDERBUFFER_SAMPLES) != 0)
        return VIA_FAIL(VIA_ERROR_UNSUPPORTED,
                        "renderbuffer %u is multisampled; share one that it is resolved to",
                        object.name);
    return VIA_OK;
}

static via_status find_shape(GLenum target, via_shape *shape)
{
    *shape = VIA_SHAPE_2D;
    if (target == GL_RENDERBUFFER || target == GL_TEXTURE_RECTANGLE)
        return VIA_OK;
    for (*shape = VIA_SHAPE_BUFFER; *shape <= VIA_SHAPE_CUBE; ++*shape) {
        if (via_gl_target_of(*shape) == target)
            return VIA_OK;
    }
    return VIA_FAIL(VIA_ERROR_INVALID_ARGUMENT,
                    "%#x is not a target that can be shared; a buffer's is 0", target);
}

static via_status inspect_storage(const via_gl_table *gl, via_gl_object *object,
                                  via_resource_info *info)
{
    if (object->target == 0) {
        GLint64 size = 0;
        gl->GetNamedBufferParameteri64v(object->name, GL_BUFFER_SIZE, &size);
        info->size = (size_t)size;
        info->usage = VIA_USAGE_VERTEX | VIA_USAGE_INDEX | VIA_USAGE_UNIFORM | VIA_USAGE_STORAGE |
                      VIA_USAGE_INDIRECT;
        return VIA_OK;
    }

    GLenum internal = 0;
    if (object->target == GL_RENDERBUFFER || object->target == GL_TEXTURE_RECTANGLE)
        VIA_TRY(inspect_flat(gl, *object, info, &internal));
    else
        internal = inspect_texture(gl, object->name, info);
    if (info->width == 0)
        return VIA_OK;

    VIA_TRY(via_gl_find_format(internal, &info->format, &object->format));
    info->usage = (via_format_is(info->format, VIA_LAYOUT_COMPRESSED) ? 0U : VIA_USAGE_TARGET) |
                  (object->target == GL_RENDERBUFFER ? 0U : VIA_USAGE_SAMPLED);
    info->size = via_packed_size(info);
    return VIA_OK;
}

via_status via_gl_object_inspect(const via_gl_table *gl, via_gl_object *object,
                                 via_resource_info *info)
{
    *info = (via_resource_info){.levels = 1};
    VIA_TRY(find_shape(object->target, &info->shape));

    bool renderbuffer = object->target == GL_RENDERBUFFER;
    const char *noun = object->target == 0 ? "buffer" : renderbuffer ? "renderbuffer" : "texture";
    if (!(object->target == 0 ? gl->IsBuffer
          : renderbuffer      ? gl->IsRenderbuffer
                              : gl->IsTexture)(object->name))
        return VIA_FAIL(VIA_ERROR_INVALID_OBJECT, "%u is not the name of a %s in this context",
                        object->name, noun);

    VIA_TRY(inspect_storage(gl, object, info));
    if (info->size == 0)
        return VIA_FAIL(VIA_ERROR_INVALID_OBJECT, "%s %u has no storage yet", noun, object->name);
    return VIA_OK;
}

via_status via_gl_object_verify(const via_gl_table *gl, via_gl_object object,
                                const via_resource_info *info)
{
    via_resource_info now;
    GLenum internal = object.format.internal;
    if (via_gl_object_inspect(gl, &object, &now) == VIA_OK && now.size == info->size &&
        now.width == info->width && now.height == info->height &&
        object.format.internal == internal)
        return VIA_OK;
    return VIA_FAIL(VIA_ERROR_INVALID_OBJECT,
                    "the OpenGL object of '%s' has been deleted or reallocated; call "
                    "via_gl_register_again, or destroy the resource",
                    info->label);
}
