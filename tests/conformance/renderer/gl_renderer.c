#include "tests/conformance/renderer/gl_renderer.h"

#include <stdlib.h>

static void copy_image(const gl_renderer *renderer, GLuint texture, const via_resource_info *info,
                       const renderer_copy *copy)
{
    const via_gl_table *gl = &renderer->gl;
    GLenum binding = copy->store ? GL_PIXEL_UNPACK_BUFFER : GL_PIXEL_PACK_BUFFER;
    gl->PixelStorei(copy->store ? GL_UNPACK_ALIGNMENT : GL_PACK_ALIGNMENT, 1);
    gl->BindBuffer(binding, renderer->host_buffer);

    for (uint32_t level = 0; level < info->levels; level++) {
        /* NOLINTNEXTLINE(performance-no-int-to-ptr): OpenGL takes an offset as a pointer */
        void *offset = (void *)(copy->host_buffer_offset + via_level_of(info, level).offset);
        if (copy->store)
            via_gl_write_level(gl, texture, via_gl_format_of(info->format), info, level, offset);
        else
            via_gl_read_level(gl, texture, via_gl_format_of(info->format), info, level, offset);
    }
    gl->BindBuffer(binding, 0);
}

static via_status issue_copy(const gl_renderer *renderer, const renderer_copy *copy)
{
    const via_gl_table *gl = &renderer->gl;
    for (uint32_t i = 0; i < copy->stall; i++)
        gl->CopyNamedBufferSubData(renderer->ballast, renderer->ballast, 0, RENDERER_BALLAST_SIZE,
                                   RENDERER_BALLAST_SIZE);

    GLuint name = 0;
    const via_resource_info *info = NULL;
    VIA_TRY(via_gl_get_name(renderer->base.bridge, copy->resource, &name));
    VIA_TRY(via_resource_get_info(renderer->base.bridge, copy->resource, &info));

    GLintptr in_host_buffer = (GLintptr)copy->host_buffer_offset;
    GLintptr in_buffer = (GLintptr)copy->offset;
    if (info->shape != VIA_SHAPE_BUFFER)
        copy_image(renderer, name, info, copy);
    else if (copy->shift != 0)
        gl->CopyNamedBufferSubData(name, name, in_buffer, in_buffer + (GLintptr)copy->shift,
                                   (GLsizeiptr)copy->size);
    else if (copy->store)
        gl->CopyNamedBufferSubData(renderer->host_buffer, name, in_host_buffer, in_buffer,
                                   (GLsizeiptr)copy->size);
    else
        gl->CopyNamedBufferSubData(name, renderer->host_buffer, in_buffer, in_host_buffer,
                                   (GLsizeiptr)copy->size);
    return VIA_OK;
}

static via_status copy(renderer *base, const renderer_copy *copies, uint32_t count)
{
    via_access accesses[VIA_MAX_BATCH] = {0};
    for (uint32_t i = 0; i < count; i++)
        accesses[i] = (via_access){copies[i].resource, renderer_intent(&copies[i])};

    via_gl_use use;
    via_status status = VIA_OK;
    VIA_TRY(via_gl_begin(base->bridge, accesses, count, &use));
    for (uint32_t i = 0; i < count && status == VIA_OK; i++)
        status = issue_copy((gl_renderer *)base, &copies[i]);
    gl_of(base)->Flush();
    return VIA_FIRST_FAILURE(status, via_gl_end(base->bridge, use));
}

static via_status finish(renderer *base)
{
    VIA_TRY(via_gl_finish(gl_of(base), via_bridge_get_info(base->bridge)->timeout_ms));
    return via_gl_check(gl_of(base), "an OpenGL call of the case or the bridge");
}

static via_status hold(renderer *base, const via_resource *resources, uint32_t count)
{
    via_access accesses[VIA_MAX_BATCH] = {0};
    for (uint32_t i = 0; i < count; i++)
        accesses[i] = (via_access){resources[i], VIA_READ_WRITE};
    return via_gl_begin(base->bridge, accesses, count, &((gl_renderer *)base)->held);
}

static via_status let_go(renderer *base)
{
    return via_gl_end(base->bridge, ((gl_renderer *)base)->held);
}

static void destroy(renderer *base)
{
    gl_renderer *renderer = (gl_renderer *)base;
    if (renderer->host_buffer)
        renderer->gl.DeleteBuffers(2, (GLuint[]){renderer->host_buffer, renderer->ballast});
    free(renderer);
}

via_status gl_renderer_create(via_bridge *bridge, renderer **created)
{
    static const renderer_ops ops = {destroy, copy, finish, hold, let_go};
    const GLbitfield mapped =
        GL_MAP_READ_BIT | GL_MAP_WRITE_BIT | GL_MAP_PERSISTENT_BIT | GL_MAP_COHERENT_BIT;
    gl_renderer *renderer = calloc(1, sizeof *renderer);
    if (!renderer)
        return VIA_NO_MEMORY("the renderer");
    renderer->base = (struct renderer){&ops, bridge, NULL};
    *created = &renderer->base;

    via_gl_desc loader;
    const via_gl_table *gl = &renderer->gl;
    VIA_TRY(via_gl_system_loader(&loader));
    VIA_TRY(via_gl_table_load(&renderer->gl, loader.get_proc_address));

    gl->CreateBuffers(1, &renderer->host_buffer);
    gl->CreateBuffers(1, &renderer->ballast);
    gl->NamedBufferStorage(renderer->host_buffer, RENDERER_HOST_BUFFER_SIZE, NULL,
                           mapped | GL_CLIENT_STORAGE_BIT);
    gl->NamedBufferStorage(renderer->ballast, 2 * RENDERER_BALLAST_SIZE, NULL, 0);
    renderer->base.host_buffer =
        gl->MapNamedBufferRange(renderer->host_buffer, 0, RENDERER_HOST_BUFFER_SIZE, mapped);
    return via_gl_check(gl, "making the host buffer");
}
