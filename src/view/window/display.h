/* The viewer's connection to the display server, which all its windows share, on one thread.
 *
 * Neither Xlib nor Wayland nor the drivers above them limit a wait for the server. So a watchdog
 * thread shuts the socket down when a call is overdue, and the call returns as if the server had
 * gone. */
#ifndef VIA_VIEW_WINDOW_DISPLAY_H
#define VIA_VIEW_WINDOW_DISPLAY_H

#include "view/window/glfw.h"

/* How much longer than the bridge's timeout a call may take, since it may wait for the GPU first.
 */
#define VIA_DISPLAY_GRACE_MS 3000U

/* Each success needs a release.
 * Errors: VIA_ERROR_NO_DISPLAY, VIA_ERROR_TIMEOUT, VIA_ERROR_UNSUPPORTED (another thread has it).
 */
via_status via_display_acquire(uint32_t timeout_ms);
void via_display_release(uint32_t timeout_ms);

/* These go round every call that may talk to the server, and may nest. On a thread without the
 * display they do nothing. */
void via_display_begin_call(uint32_t timeout_ms);
void via_display_end_call(void);

bool via_display_is_wayland(void);

/* False once the connection is broken or another client has destroyed the window. It may talk to
 * the server. */
bool via_display_has_window(GLFWwindow *window);

#endif
