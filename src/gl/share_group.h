/* Lets every context of a share group use one bridge. OpenGL shares their objects but not their
 * order, so each resource keeps a fence after its last commands, and the next context waits for it.
 * Without VIA_GL_SHARE_GROUP the group is not opened, and its fences are never made. */
#ifndef VIA_GL_SHARE_GROUP_H
#define VIA_GL_SHARE_GROUP_H

#include "gl/context.h"

/* No API says which contexts share, and a destroyed context's handle can come back. So a member is
 * a context that finds our buffer, with our label. */
typedef struct via_gl_share_group {
    GLuint marker;
    char label[64];
} via_gl_share_group;

via_status via_gl_group_open(const via_gl_context *context, via_gl_share_group *group);
void via_gl_group_close(const via_gl_context *context, via_gl_share_group *group);

/* Refuses a thread on which no member is current. */
via_status via_gl_group_check(const via_gl_context *context, const via_gl_share_group *group);

/* Puts the current context's later commands after the fence. The host does not wait. NULL is
 * accepted. */
void via_gl_fence_follow(const via_gl_context *context, GLsync fence);

/* Moves the fence to after the current context's commands so far, and after where it was. Flush
 * before another context follows it. */
via_status via_gl_fence_advance(const via_gl_context *context, GLsync *fence);

#endif
