#include "view/present/readback.h"

#include "base/common.h"

#include <viaduct/array.h>

static via_status keep(via_sink *base, const via_finished_frame *frame)
{
    via_readback *readback = (via_readback *)base;
    readback->frame = *frame;
    readback->has_frame = true;
    readback->started = false;
    return VIA_OK;
}

via_readback via_readback_for(via_presenter *presenter)
{
    return (via_readback){.base.take = keep, .presenter = presenter};
}

static via_status check_frame(const via_readback *readback, size_t size)
{
    const via_finished_frame *frame = &readback->frame;
    size_t needed = sizeof(uint32_t) * frame->width * frame->height;
    if (!readback->has_frame)
        return VIA_FAIL(VIA_ERROR_INVALID_ARGUMENT, "the view has no frame yet; draw one first");
    if (size < needed)
        return VIA_FAIL(VIA_ERROR_INVALID_ARGUMENT, "a frame of %u by %u needs %zu bytes, not %zu",
                        frame->width, frame->height, needed, size);
    return VIA_OK;
}

via_status via_readback_start(via_readback *readback)
{
    via_presenter *presenter = readback->presenter;
    VIA_TRY(check_frame(readback, SIZE_MAX));
    if (!readback->started && presenter->ops->start_read)
        VIA_TRY(presenter->ops->start_read(presenter));
    readback->started = true;
    return VIA_OK;
}

via_status via_readback_finish(via_readback *readback, void *pixels, size_t size)
{
    VIA_TRY(check_frame(readback, size));
    VIA_TRY(via_readback_start(readback));
    readback->started = false;
    return readback->presenter->ops->finish_read(readback->presenter, pixels);
}

via_status via_readback_copy(const via_readback *readback, void *memory, size_t size,
                             via_stream stream)
{
    via_bridge *bridge = readback->presenter->bridge;
    via_resource pixels = readback->frame.pixels;
    VIA_TRY(check_frame(readback, size));
    if (pixels.id == 0)
        return VIA_FAIL(VIA_ERROR_UNSUPPORTED,
                        "kernels did not draw all of the latest frame; use via_view_read");

    via_mapping mapped;
    VIA_TRY(via_map(bridge, &(via_access){pixels, VIA_READ}, 1, stream, &mapped));
    via_array_desc bytes = VIA_DESC(via_array_desc, .memory = mapped.pointer, .type = VIA_SCALAR_U8,
                                    .shape = &(uint64_t){mapped.size}, .dimensions = 1);
    via_status status = via_array_pack(bridge, &bytes, VIA_SCALAR_U8, memory, mapped.size, stream);
    return VIA_FIRST_FAILURE(status, via_unmap(bridge, &pixels, 1, stream));
}
