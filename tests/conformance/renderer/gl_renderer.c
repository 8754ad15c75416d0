#include "tests/conformance/renderer/gl_renderer.h"

#include <stdlib.h>

static void copy_image(const gl_painter *painter, GLuint texture, const via_resource_info *info,
                       const painter_copy *copy)
{
    const via_gl_table *gl = &painter->gl;
    GLenum binding = copy->store ? GL_PIXEL_UNPACK_BUFFER : GL_PIXEL_PACK_BUFFER;
    gl->PixelStorei(copy->store ? GL_UNPACK_ALIGNMENT : GL_PACK_ALIGNMENT, 1);
    gl->BindBuffer(binding, painter->tray);

    for (uint32_t level = 0; level < info->levels; level++) {
        /* NOLINTNEXTLINE(performance-no-int-to-ptr): OpenGL takes an offset as a pointer */
        void *offset = (void *)(copy->tray_offset + via_level_of(info, level).offset);
        if (copy->store)
            via_gl_write_level(gl, texture, info, level, offset);
        else
            via_gl_read_level(gl, texture, info, level, offset);
    }
    gl->BindBuffer(binding, 0);
}

static via_status issue_copy(const gl_painter *painter, const painter_copy *copy)
{
    const via_gl_table *gl = &painter->gl;
    for (uint32_t i = 0; i < copy->stall; i++)
        gl->CopyNamedBufferSubData(painter->ballast, painter->ballast, 0, PAINTER_BALLAST_SIZE,
                                   PAINTER_BALLAST_SIZE);

    GLuint name = 0;
    const via_resource_info *info = NULL;
    VIA_TRY(via_gl_get_name(painter->base.bridge, copy->resource, &name));
    VIA_TRY(via_resource_get_info(painter->base.bridge, copy->resource, &info));

    GLintptr in_tray = (GLintptr)copy->tray_offset;
    GLintptr in_buffer = (GLintptr)copy->offset;
    if (info->shape != VIA_SHAPE_BUFFER)
        copy_image(painter, name, info, copy);
    else if (copy->shift != 0)
        gl->CopyNamedBufferSubData(name, name, in_buffer, in_buffer + (GLintptr)copy->shift,
                                   (GLsizeiptr)copy->size);
    else if (copy->store)
        gl->CopyNamedBufferSubData(painter->tray, name, in_tray, in_buffer, (GLsizeiptr)copy->size);
    else
        gl->CopyNamedBufferSubData(name, painter->tray, in_buffer, in_tray, (GLsizeiptr)copy->size);
    return VIA_OK;
}

static via_status copy(painter *base, const painter_copy *copies, uint32_t count)
{
    via_access accesses[VIA_MAX_BATCH] = {0};
    for (uint32_t i = 0; i < count; i++)
        accesses[i] = (via_access){copies[i].resource, copies[i].discard ? VIA_DISCARD
                                                       : copies[i].shift ? VIA_READ_WRITE
                                                       : copies[i].store ? VIA_WRITE
                                                                         : VIA_READ};

    via_gl_use use;
    via_status status = VIA_OK;
    VIA_TRY(via_gl_begin(base->bridge, accesses, count, &use));
    for (uint32_t i = 0; i < count && status == VIA_OK; i++)
        status = issue_copy((gl_painter *)base, &copies[i]);
    gl_of(base)->Flush();
    return via_first_failure(status, via_gl_end(base->bridge, use));
}

static via_status finish(painter *base)
{
    VIA_TRY(via_gl_finish(gl_of(base), via_bridge_get_info(base->bridge)->timeout_ms));
    return via_gl_check(gl_of(base), "an OpenGL call of the case or the bridge");
}

static via_status hold(painter *base, const via_resource *resources, uint32_t count)
{
    via_access accesses[VIA_MAX_BATCH] = {0};
    for (uint32_t i = 0; i < count; i++)
        accesses[i] = (via_access){resources[i], VIA_READ_WRITE};
    return via_gl_begin(base->bridge, accesses, count, &((gl_painter *)base)->held);
}

static via_status let_go(painter *base)
{
    return via_gl_end(base->bridge, ((gl_painter *)base)->held);
}

static void destroy(painter *base)
{
    gl_painter *painter = (gl_painter *)base;
    if (painter->tray)
        painter->gl.DeleteBuffers(2, (GLuint[]){painter->tray, painter->ballast});
    free(painter);
}

via_status gl_painter_create(via_bridge *bridge, painter **created)
{
    static const painter_ops ops = {destroy, copy, finish, hold, let_go};
    const GLbitfield mapped =
        GL_MAP_READ_BIT | GL_MAP_WRITE_BIT | GL_MAP_PERSISTENT_BIT | GL_MAP_COHERENT_BIT;
    gl_painter *painter = calloc(1, sizeof *painter);
    if (!painter)
        return VIA_NO_MEMORY("the painter");
    painter->base = (struct painter){&ops, bridge, NULL};
    *created = &painter->base;

    via_gl_desc loader;
    const via_gl_table *gl = &painter->gl;
    VIA_TRY(via_gl_system_loader(&loader));
    VIA_TRY(via_gl_table_load(&painter->gl, loader.get_proc_address));

    gl->CreateBuffers(1, &painter->tray);
    gl->CreateBuffers(1, &painter->ballast);
    gl->NamedBufferStorage(painter->tray, PAINTER_TRAY_SIZE, NULL, mapped | GL_CLIENT_STORAGE_BIT);
    gl->NamedBufferStorage(painter->ballast, 2 * PAINTER_BALLAST_SIZE, NULL, 0);
    painter->base.tray = gl->MapNamedBufferRange(painter->tray, 0, PAINTER_TRAY_SIZE, mapped);
    return via_gl_check(gl, "making the tray");
}
