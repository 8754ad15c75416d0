#include "gl/transports/transfer.h"
#include "interop/memory/host.h"

#include <limits.h>

#define STORE_SETTINGS 11
#define BLOCK_SETTINGS 4 /* the last, which came with OpenGL 4.2 */

/* The pixel store's parameters. For tightly packed texels the first, the alignment, is 1 and the
 * rest are 0. */
static const GLenum store_settings[2][STORE_SETTINGS] = {
    {GL_UNPACK_ALIGNMENT, GL_UNPACK_ROW_LENGTH, GL_UNPACK_IMAGE_HEIGHT, GL_UNPACK_SKIP_PIXELS,
     GL_UNPACK_SKIP_ROWS, GL_UNPACK_SKIP_IMAGES, GL_UNPACK_SWAP_BYTES,
     GL_UNPACK_COMPRESSED_BLOCK_WIDTH, GL_UNPACK_COMPRESSED_BLOCK_HEIGHT,
     GL_UNPACK_COMPRESSED_BLOCK_DEPTH, GL_UNPACK_COMPRESSED_BLOCK_SIZE},
    {GL_PACK_ALIGNMENT, GL_PACK_ROW_LENGTH, GL_PACK_IMAGE_HEIGHT, GL_PACK_SKIP_PIXELS,
     GL_PACK_SKIP_ROWS, GL_PACK_SKIP_IMAGES, GL_PACK_SWAP_BYTES, GL_PACK_COMPRESSED_BLOCK_WIDTH,
     GL_PACK_COMPRESSED_BLOCK_HEIGHT, GL_PACK_COMPRESSED_BLOCK_DEPTH,
     GL_PACK_COMPRESSED_BLOCK_SIZE},
};

typedef struct pixel_store {
    GLint settings[STORE_SETTINGS];
    GLint buffer;
} pixel_store;

static pixel_store swap_store(const via_gl_table *gl, bool pack, const pixel_store *next)
{
    pixel_store previous = {0};
    bool has_blocks = gl->VERSION_4_2 || gl->ARB_compressed_texture_pixel_storage;
    for (size_t i = 0; i < (has_blocks ? STORE_SETTINGS : STORE_SETTINGS - BLOCK_SETTINGS); i++) {
        gl->GetIntegerv(store_settings[pack][i], &previous.settings[i]);
        gl->PixelStorei(store_settings[pack][i], next->settings[i]);
    }
    gl->GetIntegerv(pack ? GL_PIXEL_PACK_BUFFER_BINDING : GL_PIXEL_UNPACK_BUFFER_BINDING,
                    &previous.buffer);
    gl->BindBuffer(pack ? GL_PIXEL_PACK_BUFFER : GL_PIXEL_UNPACK_BUFFER, (GLuint)next->buffer);
    return previous;
}

/* The compatibility profile can also scale, bias and look up texels on their way. These are
 * GL_MAP_COLOR, then the scale and bias of red, green, blue, alpha and depth, and then
 * GL_MAP_STENCIL and the shift and offset of stencil values. */
static const GLenum transfer_modes[] = {0x0D10, 0x0D14, 0x0D15, 0x0D18, 0x0D19, 0x0D1A, 0x0D1B,
                                        0x0D1C, 0x0D1D, 0x0D1E, 0x0D1F, 0x0D11, 0x0D12, 0x0D13};

typedef struct pixel_transfer {
    GLfloat modes[VIA_COUNT(transfer_modes)];
} pixel_transfer;

static pixel_transfer swap_transfer(const via_gl_side *side, const pixel_transfer *next)
{
    pixel_transfer previous = {0};
    if (!via_gl_has_compatibility_profile(side))
        return previous;

    void (*set)(GLenum, GLfloat) =
        (void (*)(GLenum, GLfloat))side->context.desc.get_proc_address("glPixelTransferf");
    for (size_t i = 0; i < VIA_COUNT(transfer_modes) && set; i++) {
        side->gl->GetFloatv(transfer_modes[i], &previous.modes[i]);
        if (previous.modes[i] != next->modes[i])
            set(transfer_modes[i], next->modes[i]);
    }
    return previous;
}

static void transfer_levels(const via_gl_table *gl, via_gl_object texture,
                            const via_resource_info *info, void *host, bool to_host)
{
    for (uint32_t level = 0; level < info->levels; level++) {
        char *texels = (char *)host + via_level_of(info, level).offset;
        if (to_host)
            via_gl_read_level(gl, texture.name, texture.format, info, level, texels);
        else
            via_gl_write_level(gl, texture.name, texture.format, info, level, texels);
    }
}

/* OpenGL moves depth and stencil together: 24 bits above 8 in one word, or a float and then a word
 * whose lowest byte is the stencil. */
static via_status transfer_planes(const via_gl_table *gl, via_gl_object texture,
                                  const via_resource_info *info, void *host, bool to_host)
{
    size_t count = (size_t)info->width * info->height;
    size_t words = info->format == VIA_FORMAT_D32_FLOAT_S8_UINT ? 2 : 1;
    uint32_t shift = words == 1 ? CHAR_BIT : 0;
    uint32_t *depths = host;
    uint8_t *stencils = (uint8_t *)host + via_level_of(info, 1).offset;
    uint32_t *texels = VIA_ALLOCATE(count * words, sizeof *texels);
    if (!texels)
        return VIA_NO_MEMORY("its depth and stencil");

    if (to_host) {
        gl->GetTextureImage(texture.name, 0, texture.format.channels, texture.format.type,
                            (GLsizei)(count * words * sizeof *texels), texels);
        for (size_t i = 0; i < count; i++) {
            depths[i] = texels[i * words] >> shift;
            stencils[i] = (uint8_t)texels[i * words + words - 1];
        }
    } else {
        for (size_t i = 0; i < count; i++) {
            texels[i * words] = depths[i] << shift;
            texels[i * words + words - 1] |= stencils[i];
        }
        via_gl_write_level(gl, texture.name, texture.format, info, 0, texels);
    }
    via_free(texels);
    return VIA_OK;
}

static via_status transfer_texture(const via_gl_table *gl, via_gl_object texture,
                                   const via_resource_info *info, void *host, bool to_host)
{
    via_status status = VIA_OK;
    pixel_store theirs = swap_store(gl, to_host, &(pixel_store){.settings = {1}});
    if (via_format_has_stencil(info->format))
        status = transfer_planes(gl, texture, info, host, to_host);
    else
        transfer_levels(gl, texture, info, host, to_host);
    (void)swap_store(gl, to_host, &theirs);
    return status;
}

/* The host cannot reach a renderbuffer, so the texels pass through a texture. That must have the
 * same internal format, and only glTexImage accepts an unsized one. */
static GLuint create_twin(const via_gl_table *gl, via_gl_format format, GLsizei width,
                          GLsizei height)
{
    GLuint texture = 0;
    GLint bound = 0;
    pixel_store theirs = swap_store(gl, false, &(pixel_store){.settings = {1}});
    gl->GetIntegerv(GL_TEXTURE_BINDING_2D, &bound);
    gl->CreateTextures(GL_TEXTURE_2D, 1, &texture);
    gl->BindTexture(GL_TEXTURE_2D, texture);
    gl->TexImage2D(GL_TEXTURE_2D, 0, (GLint)format.internal, width, height, 0, format.channels,
                   format.type, NULL);
    gl->BindTexture(GL_TEXTURE_2D, (GLuint)bound);
    (void)swap_store(gl, false, &theirs);

    gl->TextureParameteri(texture, GL_TEXTURE_MIN_FILTER, GL_NEAREST);
    gl->TextureParameteri(texture, GL_TEXTURE_MAG_FILTER, GL_NEAREST);
    return texture;
}

static via_status transfer_renderbuffer(const via_gl_table *gl, via_gl_object renderbuffer,
                                        const via_resource_info *info, void *host, bool to_host)
{
    GLsizei width = (GLsizei)info->width;
    GLsizei height = (GLsizei)info->height;
    via_gl_object texture = {create_twin(gl, renderbuffer.format, width, height), GL_TEXTURE_2D,
                             renderbuffer.format};

    if (to_host)
        gl->CopyImageSubData(renderbuffer.name, GL_RENDERBUFFER, 0, 0, 0, 0, texture.name,
                             GL_TEXTURE_2D, 0, 0, 0, 0, width, height, 1);
    via_status status = transfer_texture(gl, texture, info, host, to_host);
    if (!to_host && status == VIA_OK)
        gl->CopyImageSubData(texture.name, GL_TEXTURE_2D, 0, 0, 0, 0, renderbuffer.name,
                             GL_RENDERBUFFER, 0, 0, 0, 0, width, height, 1);
    gl->DeleteTextures(1, &texture.name);
    return status;
}

/* A buffer with immutable storage may accept only copies from another buffer. */
static void write_buffer(const via_gl_table *gl, GLuint buffer, GLsizeiptr size, const void *host)
{
    GLint flags = GL_DYNAMIC_STORAGE_BIT;
    if (gl->VERSION_4_4 || gl->ARB_buffer_storage)
        gl->GetNamedBufferParameteriv(buffer, GL_BUFFER_STORAGE_FLAGS, &flags);
    if (flags & GL_DYNAMIC_STORAGE_BIT) {
        gl->NamedBufferSubData(buffer, 0, size, host);
        return;
    }

    GLuint source = 0;
    gl->CreateBuffers(1, &source);
    gl->NamedBufferData(source, size, host, GL_STREAM_COPY);
    gl->CopyNamedBufferSubData(source, buffer, 0, 0, size);
    gl->DeleteBuffers(1, &source);
}

via_status via_gl_transfer(const via_gl_side *side, via_gl_object object,
                           const via_resource_info *info, void *host, bool to_host)
{
    static const pixel_transfer unchanged = {{0, 1, 0, 1, 0, 1, 0, 1, 0, 1, 0}};
    const via_gl_table *gl = side->gl;
    pixel_transfer theirs = swap_transfer(side, &unchanged);

    via_status status = VIA_OK;
    if (object.target == GL_RENDERBUFFER)
        status = transfer_renderbuffer(gl, object, info, host, to_host);
    else if (object.target != 0)
        status = transfer_texture(gl, object, info, host, to_host);
    else if (to_host)
        gl->GetNamedBufferSubData(object.name, 0, (GLsizeiptr)info->size, host);
    else
        write_buffer(gl, object.name, (GLsizeiptr)info->size, host);
    (void)swap_transfer(side, &theirs);
    return status;
}
