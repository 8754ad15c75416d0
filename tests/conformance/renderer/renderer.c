#include "tests/conformance/renderer/renderer.h"

via_status painter_create(via_bridge *bridge, painter **created)
{
    bool opengl = via_bridge_get_info(bridge)->api == VIA_API_OPENGL;
    return (opengl ? gl_painter_create : vk_painter_create)(bridge, created);
}

void painter_destroy(painter *painter)
{
    if (painter)
        painter->ops->destroy(painter);
}
