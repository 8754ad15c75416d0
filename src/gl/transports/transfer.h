/* Copies between an OpenGL object and its packed contents in host memory. The host's memory is
 * done with on return, and the context's state is as it was. */
#ifndef VIA_GL_TRANSPORTS_TRANSFER_H
#define VIA_GL_TRANSPORTS_TRANSFER_H

#include "gl/side.h"

via_status via_gl_transfer(const via_gl_side *side, via_gl_object object,
                           const via_resource_info *info, void *host, bool to_host);

#endif
