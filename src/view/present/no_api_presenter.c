/* The viewer without a graphics API. It has no image of its own: a frame stays in the buffer that
 * the kernels drew it in. Each frame in flight has a stream that waits for it, and runs nothing. */
#include "base/common.h"
#include "view/present/presenter.h"

#include <stdlib.h>

typedef struct no_api_presenter {
    via_presenter base;
    via_stream frames[VIA_FRAMES_IN_FLIGHT]; /* the bridge destroys them */
    uint32_t newest;
    via_resource pixels;
} no_api_presenter;

static via_status resize(via_presenter *base, uint32_t width, uint32_t height)
{
    (void)width;
    (void)height;
    return base->ops->wait(base);
}

static via_status take_pixels(via_presenter *base, via_resource pixels, bool overlay)
{
    (void)overlay;
    no_api_presenter *presenter = (no_api_presenter *)base;
    presenter->pixels = pixels;
    presenter->newest = (presenter->newest + 1) % VIA_FRAMES_IN_FLIGHT;
    via_stream stream = presenter->frames[presenter->newest];
    via_status oldest = via_stream_wait(base->bridge, stream);

    /* Mapping makes the stream wait for the kernels that write the pixels. */
    via_mapping mapped;
    VIA_TRY(via_map(base->bridge, &(via_access){pixels, VIA_READ}, 1, stream, &mapped));
    return VIA_FIRST_FAILURE(oldest, via_unmap(base->bridge, &pixels, 1, stream));
}

static via_status wait_for_all(via_presenter *base)
{
    const no_api_presenter *presenter = (no_api_presenter *)base;
    for (size_t i = 0; i < VIA_FRAMES_IN_FLIGHT && presenter->frames[i]; i++)
        VIA_TRY(via_stream_wait(base->bridge, presenter->frames[i]));
    return VIA_OK;
}

static via_status finish_read(via_presenter *base, void *pixels)
{
    const no_api_presenter *presenter = (no_api_presenter *)base;
    via_stream stream = presenter->frames[presenter->newest];
    via_mapping mapped;
    VIA_TRY(wait_for_all(base));
    VIA_TRY(via_map(base->bridge, &(via_access){presenter->pixels, VIA_READ}, 1, stream, &mapped));
    via_status status = via_memory_read(base->bridge, mapped.pointer, pixels, mapped.size, stream);
    return VIA_FIRST_FAILURE(status, via_unmap(base->bridge, &presenter->pixels, 1, stream));
}

static void destroy(via_presenter *base)
{
    free(base);
}

via_status via_no_api_presenter_create(const via_bridge_desc *bridge, via_presenter **created)
{
    static const via_presenter_ops ops = {
        .destroy = destroy,
        .resize = resize,
        .take_pixels = take_pixels,
        .wait = wait_for_all,
        .finish_read = finish_read,
    };
    no_api_presenter *presenter = calloc(1, sizeof *presenter);
    if (!presenter)
        return VIA_NO_MEMORY("a view");
    presenter->base.ops = &ops;
    *created = &presenter->base;

    VIA_TRY(via_bridge_create(bridge, &presenter->base.bridge));
    for (size_t i = 0; i < VIA_FRAMES_IN_FLIGHT; i++)
        VIA_TRY(via_stream_create(presenter->base.bridge, &presenter->frames[i]));
    return VIA_OK;
}
