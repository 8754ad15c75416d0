/* A case's stand-in for an engine's renderer, alike on every graphics API. It copies between
 * resources and a tray, which is graphics memory that the host can read and write. */
#ifndef CONFORMANCE_RENDERER_RENDERER_H
#define CONFORMANCE_RENDERER_RENDERER_H

#include "base/common.h"

#include <viaduct/viaduct.h>

#define PAINTER_TRAY_SIZE ((size_t)16 << 20)
#define PAINTER_BALLAST_SIZE ((size_t)16 << 20)
#define PAINTER_UNWRITTEN 0xa5 /* for filling the tray beforehand */

/* Of a range of a buffer, or of all the levels of an image, packed. */
typedef struct painter_copy {
    via_resource resource;
    size_t offset; /* in a buffer */
    size_t size;
    size_t tray_offset;
    size_t shift;   /* a store moves the range on by this much instead, within the buffer */
    bool store;     /* from the tray to the resource */
    bool discard;   /* a store needs none of the old contents */
    bool copy_lane; /* where there is one */
    uint32_t stall; /* copies of the ballast that the queue does first */
} painter_copy;

typedef struct painter painter;

typedef struct painter_ops {
    void (*destroy)(painter *painter);
    /* One use of all the resources. It does not wait for them. */
    via_status (*copy)(painter *painter, const painter_copy *copies, uint32_t count);
    /* Waits for the copies, after which the host may touch the tray. */
    via_status (*finish)(painter *painter);
    /* A use that stays open until let_go, and does nothing. */
    via_status (*hold)(painter *painter, const via_resource *resources, uint32_t count);
    via_status (*let_go)(painter *painter);
} painter_ops;

struct painter {
    const painter_ops *ops;
    via_bridge *bridge;
    uint8_t *tray;
};

/* Sets `created` also when it fails half way. */
via_status painter_create(via_bridge *bridge, painter **created);
via_status gl_painter_create(via_bridge *bridge, painter **created);
via_status vk_painter_create(via_bridge *bridge, painter **created);

/* NULL is accepted. Its work has ended. */
void painter_destroy(painter *painter);

static inline via_status painter_do(painter *painter, painter_copy copy)
{
    return painter->ops->copy(painter, &copy, 1);
}

static inline via_status painter_finish(painter *painter)
{
    return painter->ops->finish(painter);
}

static inline via_status painter_hold(painter *painter, via_resource resource)
{
    return painter->ops->hold(painter, &resource, 1);
}

static inline via_status painter_let_go(painter *painter)
{
    return painter->ops->let_go(painter);
}

#endif
