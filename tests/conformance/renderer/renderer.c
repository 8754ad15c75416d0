#include "tests/conformance/renderer/renderer.h"

via_status renderer_create(via_bridge *bridge, renderer **created)
{
    bool opengl = via_bridge_get_info(bridge)->api == VIA_API_OPENGL;
    return (opengl ? gl_renderer_create : vk_renderer_create)(bridge, created);
}

void renderer_destroy(renderer *renderer)
{
    if (renderer)
        renderer->ops->destroy(renderer);
}
