#include "view/present/gl_pipeline_raster.h"

#include "generated/glow_comp_source.h"
#include "kernels/render/glow.h"

via_status via_gl_pipeline_raster_create(const via_gl_table *gl, via_gl_pipeline_raster *raster)
{
    VIA_TRY(via_gl_points_create(gl, &raster->points));
    gl->CreateFramebuffers(VIA_COUNT(raster->framebuffers), raster->framebuffers);
    gl->CreateBuffers(1, &raster->levels);
    gl->CreateBuffers(1, &raster->constants);
    gl->NamedBufferData(raster->constants, sizeof(via_glow_pass), NULL, GL_DYNAMIC_DRAW);
    return via_gl_create_program(gl, glow_comp_source, NULL, &raster->glow);
}

void via_gl_pipeline_raster_destroy(const via_gl_table *gl, via_gl_pipeline_raster *raster)
{
    via_gl_points_destroy(gl, &raster->points);
    gl->DeleteProgram(raster->glow);
    gl->DeleteFramebuffers(VIA_COUNT(raster->framebuffers), raster->framebuffers);
    gl->DeleteBuffers(2, (GLuint[]){raster->levels, raster->constants});
    gl->DeleteTextures(2, (GLuint[]){raster->light, raster->depth});
}

void via_gl_renew_texture(const via_gl_table *gl, GLuint *texture, GLenum format, GLsizei width,
                          GLsizei height)
{
    gl->DeleteTextures(1, texture);
    gl->CreateTextures(GL_TEXTURE_2D, 1, texture);
    gl->TextureStorage2D(*texture, 1, format, width, height);
}

void via_gl_pipeline_raster_attach(const via_gl_table *gl, via_gl_pipeline_raster *raster,
                                   GLuint picture, GLsizei width, GLsizei height)
{
    via_glow_plan plan = via_plan_glow(width, height);
    size_t levels_size = (plan.texels - plan.passes[0].coarse.offset) * sizeof(via_vector);
    gl->NamedBufferData(raster->levels, (GLsizeiptr)levels_size, NULL, GL_DYNAMIC_COPY);
    via_gl_renew_texture(gl, &raster->light, GL_RGBA32F, width, height);
    via_gl_renew_texture(gl, &raster->depth, GL_DEPTH_COMPONENT32F, width, height);

    raster->picture = picture;
    for (via_blend blend = VIA_BLEND_GLOW; blend < VIA_BLENDS; blend++) {
        gl->NamedFramebufferTexture(raster->framebuffers[blend], GL_COLOR_ATTACHMENT0,
                                    via_blend_is_deferred(blend) ? raster->light : picture, 0);
        gl->NamedFramebufferTexture(raster->framebuffers[blend], GL_DEPTH_ATTACHMENT,
                                    blend == VIA_BLEND_GLOW ? 0 : raster->depth, 0);
    }
}

static void run_passes(const via_gl_table *gl, const via_gl_pipeline_raster *raster,
                       const via_glow_pass *passes, int count)
{
    gl->UseProgram(raster->glow);
    gl->BindBufferBase(GL_UNIFORM_BUFFER, 0, raster->constants);
    gl->BindImageTexture(0, raster->light, 0, GL_FALSE, 0, GL_READ_ONLY, GL_RGBA32F);
    gl->BindImageTexture(1, raster->picture, 0, GL_FALSE, 0, GL_READ_WRITE, GL_RGBA8);
    gl->BindBufferBase(GL_SHADER_STORAGE_BUFFER, 2, raster->levels);

    for (const via_glow_pass *pass = passes; pass < passes + count; pass++) {
        via_glow_level output = via_glow_output(pass);
        gl->NamedBufferSubData(raster->constants, 0, sizeof *pass, pass);
        gl->DispatchCompute(
            (GLuint)(output.width + VIA_GLOW_GROUP_WIDTH - 1) / VIA_GLOW_GROUP_WIDTH,
            (GLuint)(output.height + VIA_GLOW_GROUP_HEIGHT - 1) / VIA_GLOW_GROUP_HEIGHT, 1);
        gl->MemoryBarrier(GL_ALL_BARRIER_BITS);
    }
}

void via_gl_pipeline_raster_draw(const via_gl_table *gl, const via_gl_pipeline_raster *raster,
                                 GLuint points, uint32_t count, const via_point_style *style)
{
    via_gl_points_draw(gl, &raster->points, raster->framebuffers[style->blend], points, count,
                       style);
    via_glow_plan plan;
    int passes = via_plan_finish(style, &plan);
    run_passes(gl, raster, plan.passes, passes);
}

void via_gl_pipeline_raster_overlay(const via_gl_table *gl, const via_gl_pipeline_raster *raster,
                                    GLuint pixels, GLsizei width, GLsizei height)
{
    gl->CopyNamedBufferSubData(pixels, raster->levels, 0, 0,
                               (GLsizeiptr)sizeof(uint32_t) * width * height);
    run_passes(gl, raster, &(via_glow_pass){.fine = {width, height}, .action = VIA_GLOW_OVERLAY},
               1);
}
