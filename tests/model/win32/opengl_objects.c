/* Names, and the storage of buffers and textures. */
#include "tests/model/win32/opengl.h"

#include <stdio.h>

#pragma GCC diagnostic ignored "-Wunused-parameter"

#define MOST_NAMES 16384
#define CUBE_FACES 6

static gl_object *objects[MOST_NAMES];

gl_object *gl_find(GLuint name, gl_kind kind)
{
    gl_object *object = name < MOST_NAMES ? objects[name] : NULL;
    return object && object->kind == kind && object->group == gl_current()->group ? object : NULL;
}

/* The lowest free name is given again, as drivers do. */
static void give_names(gl_kind kind, GLenum target, GLsizei count, GLuint *names)
{
    for (GLuint name = 1; count > 0; name++) {
        RULE(name < MOST_NAMES, "there are too many objects of OpenGL's");
        if (objects[name])
            continue;
        objects[name] = model_allocate(sizeof(gl_object), NULL);
        *objects[name] = (gl_object){.kind = kind,
                                     .group = gl_current()->group,
                                     .target = target,
                                     .tiling = GL_OPTIMAL_TILING_EXT};
        names[--count] = name;
    }
}

static void delete_object(GLuint name)
{
    gl_object *object = objects[name];
    if (object->unlisted_by)
        object->unlisted_by->unlisted--;
    model_release(object->memory);
    model_release(object->fence);
    model_free(object);
    objects[name] = NULL;
}

void gl_forget_context(const gl_context *context, bool last)
{
    for (GLuint name = 1; name < MOST_NAMES; name++) {
        if (objects[name] && objects[name]->unlisted_by == context)
            objects[name]->unlisted_by = NULL;
        if (last && objects[name] && objects[name]->group == context->group)
            delete_object(name);
    }
}

static void create(gl_kind kind, GLenum target, GLsizei count, GLuint *names)
{
    (void)gl_enter();
    give_names(kind, target, count, names);
    gl_leave(0);
}

static void delete_names(gl_kind kind, GLsizei count, const GLuint *names)
{
    (void)gl_enter();
    for (GLsizei i = 0; i < count; i++) {
        if (gl_find(names[i], kind))
            delete_object(names[i]);
    }
    gl_leave(0);
}

static GLboolean exists(gl_kind kind, GLuint name)
{
    (void)gl_enter();
    bool found = gl_find(name, kind);
    gl_leave(0);
    return found;
}

#define LIFE(noun, kind)                                                                           \
    static void create_##noun(GLsizei count, GLuint *names)                                        \
    {                                                                                              \
        create(kind, 0, count, names);                                                             \
    }                                                                                              \
    static void delete_##noun(GLsizei count, const GLuint *names)                                  \
    {                                                                                              \
        delete_names(kind, count, names);                                                          \
    }

LIFE(buffers, KIND_BUFFER)
LIFE(memories, KIND_MEMORY)
LIFE(semaphores, KIND_SEMAPHORE)

static void create_textures(GLenum target, GLsizei count, GLuint *names)
{
    create(KIND_TEXTURE, target, count, names);
}

static void delete_textures(GLsizei count, const GLuint *names)
{
    delete_names(KIND_TEXTURE, count, names);
}

static GLboolean is_buffer(GLuint name)
{
    return exists(KIND_BUFFER, name);
}

static GLenum allocate(gl_object *object, uint64_t size)
{
    if (!object || object->imported)
        return GL_INVALID_OPERATION;
    model_release(object->memory);
    object->memory = model_memory_create(size);
    object->size = object->memory ? size : 0;
    return object->memory ? GL_NO_ERROR : GL_OUT_OF_MEMORY;
}

static void allocate_buffer(GLuint name, GLsizeiptr size, const void *bytes)
{
    (void)gl_enter();
    gl_object *buffer = gl_find(name, KIND_BUFFER);
    GLenum error = allocate(buffer, (uint64_t)size);
    if (error == GL_NO_ERROR && bytes)
        memcpy(buffer->memory->bytes, bytes, (size_t)size);
    gl_leave(error);
}

static void *map_buffer(GLuint name, GLintptr offset)
{
    (void)gl_enter();
    const gl_object *buffer = gl_find(name, KIND_BUFFER);
    bool maps = buffer && buffer->memory && !buffer->imported;
    void *bytes = maps ? buffer->memory->bytes + offset : NULL;
    gl_leave(maps ? GL_NO_ERROR : GL_INVALID_OPERATION);
    return bytes;
}

static void describe_buffer(GLuint name, GLenum what, GLint64 *value)
{
    (void)gl_enter();
    const gl_object *buffer = gl_find(name, KIND_BUFFER);
    *value = buffer && what == GL_BUFFER_SIZE ? (GLint64)buffer->size : 0;
    gl_leave(buffer ? GL_NO_ERROR : GL_INVALID_OPERATION);
}

static void describe_buffer_briefly(GLuint name, GLenum what, GLint *value)
{
    GLint64 wide = 0;
    describe_buffer(name, what, &wide);
    *value = (GLint)wide;
}

#define CHANNELS(bits, ending)                                                                     \
    {GL_R##bits##ending, (bits) / 8}, {GL_RG##bits##ending, (bits) / 4},                           \
    {                                                                                              \
        GL_RGBA##bits##ending, (bits) / 2                                                          \
    }
#define INTEGERS(bits) CHANNELS(bits, UI), CHANNELS(bits, I)

typedef struct texel_format {
    GLenum internal;
    uint32_t size;
} texel_format;

static const texel_format registrable[] = {
    CHANNELS(8, ), CHANNELS(16, ), CHANNELS(16, F), CHANNELS(32, F),
    INTEGERS(8),   INTEGERS(16),   INTEGERS(32),    {0}};
static const texel_format others[] = {
    CHANNELS(8, _SNORM),       CHANNELS(16, _SNORM),       {GL_SRGB8_ALPHA8, 4},
    {GL_RGB10_A2, 4},          {GL_RGB10_A2UI, 4},         {GL_R11F_G11F_B10F, 4},
    {GL_DEPTH_COMPONENT16, 2}, {GL_DEPTH_COMPONENT32F, 4}, {0}};

static uint32_t size_in(const texel_format *list, GLenum format)
{
    while (list->internal != 0 && list->internal != format)
        list++;
    return list->size;
}

bool gl_may_register(GLenum format)
{
    return size_in(registrable, format) != 0;
}

static void describe_format(GLenum target, GLenum format, GLenum what, GLsizei count, GLint *value)
{
    *value = gl_may_register(format) || size_in(others, format) != 0;
}

model_layout gl_layout_of(const gl_object *texture, GLsizei levels, GLenum format, GLsizei width,
                          GLsizei height, GLsizei depth)
{
    return (model_layout){
        .element_size = size_in(registrable, format) + size_in(others, format),
        .width = (uint32_t)width,
        .height = (uint32_t)height,
        .depth = texture->target == GL_TEXTURE_CUBE_MAP ? CUBE_FACES : (uint32_t)depth,
        .levels = (uint32_t)levels,
        .is_3d = texture->target == GL_TEXTURE_3D,
    };
}

static void allocate_3d(GLuint name, GLsizei levels, GLenum format, GLsizei width, GLsizei height,
                        GLsizei depth)
{
    (void)gl_enter();
    gl_object *texture = gl_find(name, KIND_TEXTURE);
    if (!texture || texture->memory) {
        gl_leave(GL_INVALID_OPERATION);
        return;
    }
    texture->format = format;
    texture->layout = gl_layout_of(texture, levels, format, width, height, depth);
    gl_leave(texture->layout.element_size ? allocate(texture, model_layout_size(&texture->layout))
                                          : GL_INVALID_ENUM);
}

static void allocate_2d(GLuint name, GLsizei levels, GLenum format, GLsizei width, GLsizei height)
{
    allocate_3d(name, levels, format, width, height, 1);
}

static void set_parameter(GLuint name, GLenum what, GLint value)
{
    (void)gl_enter();
    gl_object *texture = gl_find(name, KIND_TEXTURE);
    bool valid = texture && !(what == GL_TEXTURE_TILING_EXT && texture->memory);
    if (valid && what == GL_TEXTURE_TILING_EXT)
        texture->tiling = (GLenum)value;
    gl_leave(valid ? GL_NO_ERROR : GL_INVALID_OPERATION);
}

static void set_label(GLenum type, GLuint name, GLsizei length, const char *label)
{
    (void)gl_enter();
    gl_object *object = gl_find(name, type == GL_BUFFER ? KIND_BUFFER : KIND_TEXTURE);
    if (object)
        (void)snprintf(object->label, sizeof object->label, "%s", label);
    gl_leave(object ? GL_NO_ERROR : GL_INVALID_VALUE);
}

static void get_label(GLenum type, GLuint name, GLsizei size, const GLsizei *length, char *label)
{
    (void)gl_enter();
    const gl_object *object = gl_find(name, type == GL_BUFFER ? KIND_BUFFER : KIND_TEXTURE);
    if (object)
        (void)snprintf(label, (size_t)size, "%s", object->label);
    gl_leave(object ? GL_NO_ERROR : GL_INVALID_VALUE);
}

/* For what changes none of the bytes. */
static void ignore(void)
{
    (void)gl_enter();
    gl_leave(0);
}

const gl_function gl_object_functions[] = {
    {"glCreateBuffers", create_buffers},
    {"glCreateTextures", create_textures},
    {"glCreateMemoryObjectsEXT", create_memories},
    {"glGenSemaphoresEXT", create_semaphores},
    {"glCreateSemaphoresNV", create_semaphores},
    {"glDeleteBuffers", delete_buffers},
    {"glDeleteTextures", delete_textures},
    {"glDeleteMemoryObjectsEXT", delete_memories},
    {"glDeleteSemaphoresEXT", delete_semaphores},
    {"glIsBuffer", is_buffer},
    {"glNamedBufferData", allocate_buffer},
    {"glNamedBufferStorage", allocate_buffer},
    {"glMapNamedBufferRange", map_buffer},
    {"glGetNamedBufferParameteri64v", describe_buffer},
    {"glGetNamedBufferParameteriv", describe_buffer_briefly},
    {"glGetInternalformativ", describe_format},
    {"glTextureStorage2D", allocate_2d},
    {"glTextureStorage3D", allocate_3d},
    {"glTextureParameteri", set_parameter},
    {"glTextureParameteriv", ignore},
    {"glObjectLabel", set_label},
    {"glGetObjectLabel", get_label},
    {0},
};
