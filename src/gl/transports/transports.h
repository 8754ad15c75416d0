/* OpenGL's transports. Each sets bridge->graphics, also when it fails half way. */
#ifndef VIA_GL_TRANSPORTS_TRANSPORTS_H
#define VIA_GL_TRANSPORTS_TRANSPORTS_H

#include "gl/context.h"
#include "vk/device/instance.h"

/* Takes the instance over. `device` is the Vulkan device that allocates. */
via_status via_gl_external_create(via_bridge *bridge, const via_gl_context *context,
                                  via_vk_instance *instance,
                                  const via_vk_device_capabilities *device);
via_status via_gl_registered_create(via_bridge *bridge, const via_gl_context *context);
via_status via_gl_staged_create(via_bridge *bridge, const via_gl_context *context);

#endif
