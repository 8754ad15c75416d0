#include "painter.h"

via_status painter_create(via_bridge *bridge, painter **created)
{
    return vk_painter_create(bridge, created);
}

void painter_destroy(painter *painter)
{
    if (painter)
        painter->ops->destroy(painter);
}
