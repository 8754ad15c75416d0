#include "gl/share_group.h"

#include "base/text.h"
#include "os/clock.h"

#include <inttypes.h>
#include <string.h>

via_status via_gl_group_open(const via_gl_context *context, via_gl_share_group *group)
{
    const via_gl_table *gl = &context->gl;
    if (!gl->VERSION_4_3)
        return VIA_FAIL(VIA_ERROR_NO_OPENGL,
                        "VIA_GL_SHARE_GROUP needs OpenGL 4.3; ask for a newer context");

    VIA_FORMAT(group->label, "Viaduct's share group %p %" PRIx64, (void *)group, via_clock_ns());
    via_gl_errors errors = via_gl_take_errors(gl);
    gl->CreateBuffers(1, &group->marker);
    gl->ObjectLabel(GL_BUFFER, group->marker, -1, group->label);
    gl->Flush();
    via_status status = via_gl_check(gl, "marking the share group");
    via_gl_return_errors(gl, errors);
    return status;
}

void via_gl_group_close(const via_gl_context *context, via_gl_share_group *group)
{
    if (group->marker && context->handle)
        context->gl.DeleteBuffers(1, &group->marker);
}

via_status via_gl_group_check(const via_gl_context *context, const via_gl_share_group *group)
{
    if (!context->desc.get_current_context())
        return via_gl_context_check(context);

    char label[sizeof group->label] = "";
    if (context->gl.IsBuffer(group->marker))
        context->gl.GetObjectLabel(GL_BUFFER, group->marker, sizeof label, NULL, label);
    if (strcmp(label, group->label) != 0)
        return VIA_FAIL(VIA_ERROR_WRONG_CONTEXT,
                        "the current OpenGL context shares no objects with the one that the bridge "
                        "was created in; make one of its share group current first");
    return VIA_OK;
}

void via_gl_fence_follow(const via_gl_context *context, GLsync fence)
{
    if (fence)
        context->gl.WaitSync(fence, 0, GL_TIMEOUT_IGNORED);
}

via_status via_gl_fence_advance(const via_gl_context *context, GLsync *fence)
{
    via_gl_fence_follow(context, *fence);
    GLsync next = context->gl.FenceSync(GL_SYNC_GPU_COMMANDS_COMPLETE, 0);
    if (!next)
        return VIA_FAIL(VIA_ERROR_DEVICE_LOST, "glFenceSync failed");

    if (*fence)
        context->gl.DeleteSync(*fence);
    *fence = next;
    return VIA_OK;
}
