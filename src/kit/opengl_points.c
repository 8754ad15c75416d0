#include "kit/opengl_points.h"

#include "generated/points_frag_source.h"
#include "generated/points_vert_source.h"
#include "generated/spheres_frag_source.h"
#include "generated/spheres_vert_source.h"

static void attach(const via_gl_table *gl, GLuint program, GLenum stage, const char *source)
{
    GLuint shader = gl->CreateShader(stage);
    gl->ShaderSource(shader, 1, &source, NULL);
    gl->CompileShader(shader);
    gl->AttachShader(program, shader);
    gl->DeleteShader(shader);
}

via_status via_gl_create_program(const via_gl_table *gl, const char *first, const char *fragment,
                                 GLuint *program)
{
    if (!gl->VERSION_4_5)
        return VIA_FAIL(
            VIA_ERROR_UNSUPPORTED,
            "drawing through the pipeline needs OpenGL 4.5; use the compute rasteriser");

    *program = gl->CreateProgram();
    attach(gl, *program, fragment ? GL_VERTEX_SHADER : GL_COMPUTE_SHADER, first);
    if (fragment)
        attach(gl, *program, GL_FRAGMENT_SHADER, fragment);
    gl->LinkProgram(*program);

    GLint linked = GL_FALSE;
    char log[VIA_MESSAGE_SIZE] = "";
    gl->GetProgramiv(*program, GL_LINK_STATUS, &linked);
    gl->GetProgramInfoLog(*program, sizeof log, NULL, log);
    return linked ? VIA_OK : VIA_FAIL(VIA_ERROR_DRIVER, "OpenGL refused a shader: %s", log);
}

via_status via_gl_points_create(const via_gl_table *gl, via_gl_points *points)
{
    VIA_TRY(via_gl_create_program(gl, points_vert_source, points_frag_source, &points->program));
    VIA_TRY(via_gl_create_program(gl, spheres_vert_source, spheres_frag_source,
                                  &points->sphere_program));
    gl->CreateBuffers(1, &points->constants);
    gl->NamedBufferData(points->constants, sizeof(via_point_style), NULL, GL_DYNAMIC_DRAW);

    gl->CreateVertexArrays(1, &points->vertices);
    gl->VertexArrayAttribFormat(points->vertices, 0, 3, GL_FLOAT, GL_FALSE, offsetof(via_point, x));
    gl->VertexArrayAttribFormat(points->vertices, 1, 4, GL_UNSIGNED_BYTE, GL_TRUE,
                                offsetof(via_point, colour));
    for (GLuint attribute = 0; attribute < 2; attribute++) {
        gl->VertexArrayAttribBinding(points->vertices, attribute, 0);
        gl->EnableVertexArrayAttrib(points->vertices, attribute);
    }
    return via_gl_check(gl, "setting up the point pipeline");
}

void via_gl_points_destroy(const via_gl_table *gl, via_gl_points *points)
{
    gl->DeleteProgram(points->program);
    gl->DeleteProgram(points->sphere_program);
    gl->DeleteVertexArrays(1, &points->vertices);
    gl->DeleteBuffers(1, &points->constants);
    *points = (via_gl_points){0};
}

static void start_pass(const via_gl_table *gl, GLuint framebuffer, uint32_t blend)
{
    bool glow = blend == VIA_BLEND_GLOW;
    GLfloat background[4] = {0};
    for (int channel = 0; !via_blend_is_deferred(blend) && channel < 4; channel++)
        background[channel] = via_channel(VIA_BACKGROUND, channel);

    gl->BindFramebuffer(GL_DRAW_FRAMEBUFFER, framebuffer);
    gl->ClearBufferfv(GL_COLOR, 0, background);
    gl->ClearBufferfv(GL_DEPTH, 0, &(GLfloat){0});
    (glow ? gl->Enable : gl->Disable)(GL_BLEND);
    (glow ? gl->Disable : gl->Enable)(GL_DEPTH_TEST);
    gl->BlendFunc(GL_ONE, GL_ONE);
    gl->DepthFunc(GL_GREATER);
    gl->ClipControl(GL_LOWER_LEFT, GL_ZERO_TO_ONE);
    gl->Enable(GL_PROGRAM_POINT_SIZE);
}

void via_gl_points_draw(const via_gl_table *gl, const via_gl_points *points, GLuint framebuffer,
                        GLuint buffer, uint32_t count, const via_point_style *style)
{
    bool spheres = style->blend == VIA_BLEND_SPHERES;
    start_pass(gl, framebuffer, style->blend);
    gl->Viewport(0, 0, style->width, style->height);
    gl->UseProgram(spheres ? points->sphere_program : points->program);
    gl->NamedBufferSubData(points->constants, 0, sizeof *style, style);
    gl->BindBufferBase(GL_UNIFORM_BUFFER, 0, points->constants);

    /* A vertex array would keep the buffer alive after its resource is destroyed. */
    gl->BindVertexArray(points->vertices);
    gl->VertexArrayVertexBuffer(points->vertices, 0, buffer, 0, sizeof(via_point));
    gl->VertexArrayBindingDivisor(points->vertices, 0, spheres);
    if (spheres)
        gl->DrawArraysInstanced(GL_TRIANGLE_STRIP, 0, 4, (GLsizei)count);
    else
        gl->DrawArrays(GL_POINTS, 0, (GLsizei)count);
    gl->VertexArrayVertexBuffer(points->vertices, 0, 0, 0, 0);
}
