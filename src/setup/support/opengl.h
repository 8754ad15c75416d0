/* The support checks of a path to OpenGL. */
#ifndef VIA_SETUP_SUPPORT_OPENGL_H
#define VIA_SETUP_SUPPORT_OPENGL_H

#include "setup/support/verdict.h"

bool via_check_opengl_support(const via_capabilities *capabilities,
                              const via_compute_device *compute, via_transport transport,
                              const via_bridge_desc *desc, via_verdict *verdict);

#endif
