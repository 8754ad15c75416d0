#include "bench/cases/gl_work.h"

via_status gl_work_create(uint32_t timeout_ms, gl_work *created)
{
    via_gl_desc loader;
    const via_gl_table *gl = &created->gl;
    created->timeout_ms = timeout_ms;
    VIA_TRY(via_gl_system_loader(&loader));
    VIA_TRY(via_gl_table_load(&created->gl, loader.get_proc_address));

    gl->CreateTextures(GL_TEXTURE_2D, 1, &created->target);
    gl->TextureStorage2D(created->target, 1, GL_RGBA8, WORK_TINY_SIDE, WORK_TINY_SIDE);
    gl->CreateFramebuffers(1, &created->framebuffer);
    gl->NamedFramebufferTexture(created->framebuffer, GL_COLOR_ATTACHMENT0, created->target, 0);
    return via_gl_points_create(gl, &created->points);
}

void gl_work_draw(const gl_work *work, GLuint buffer)
{
    via_gl_points_draw(&work->gl, &work->points, work->framebuffer, buffer, WORK_DRAWN_POINTS,
                       &work_style);
}

via_status gl_work_check(const gl_work *work, uint64_t frame)
{
    uint32_t pixels[WORK_TINY_SIDE * WORK_TINY_SIDE];
    work->gl.GetTextureImage(work->target, 0, GL_RGBA, GL_UNSIGNED_BYTE, sizeof pixels, pixels);
    VIA_TRY(via_gl_check(&work->gl, "the benchmark's frame"));
    return work_check_pixels(pixels, 1, frame);
}
