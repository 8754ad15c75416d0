#include "bench/cases/views.h"

#include "kernels/render/points.h"

#include <stdlib.h>

#define LEAST_COVERED 0.99

via_status bench_create_view(const bench_context *context, via_view_desc desc, via_view **view)
{
    desc.struct_size = sizeof desc;
    desc.bridge = context->desc;
    desc.width = BENCH_WIDTH;
    desc.height = BENCH_HEIGHT;
    desc.flags |= VIA_VIEW_HEADLESS;
    return via_view_create(&desc, view);
}

via_status bench_upload(via_view *view, const void *from, size_t size, via_stream stream,
                        via_resource *buffer)
{
    via_bridge *bridge = via_view_get_bridge(view);
    VIA_TRY(via_buffer_create(
        bridge, &VIA_DESC(via_buffer_desc, .size = size, .label = "benchmark"), buffer));

    via_mapping mapped;
    VIA_TRY(via_map(bridge, &(via_access){*buffer, VIA_DISCARD}, 1, stream, &mapped));
    via_status status = via_memory_write(bridge, mapped.pointer, from, size, stream);
    return VIA_FIRST_FAILURE(status, via_unmap(bridge, buffer, 1, stream));
}

via_status bench_upload_points(via_view *view, const via_point *from, via_stream *stream,
                               via_points_desc *points)
{
    VIA_TRY(via_stream_create(via_view_get_bridge(view), stream));
    return bench_upload(view, from, points->count * sizeof *from, *stream, &points->buffer);
}

static bool differ(uint32_t a, uint32_t b, int tolerance)
{
    bool found = false;
    for (int shift = 0; shift < 32; shift += 8)
        found |= abs((int)(a >> shift & 255) - (int)(b >> shift & 255)) > tolerance;
    return found;
}

via_status bench_check_pictures(const uint32_t *ours, const uint32_t *theirs, int tolerance,
                                double most_different)
{
    double different = 0;
    double covered = 0;
    for (size_t i = 0; i < BENCH_PIXELS; i++) {
        different += differ(ours[i], theirs[i], tolerance);
        covered += ours[i] != VIA_BACKGROUND;
    }

    if (different > most_different * BENCH_PIXELS || covered < LEAST_COVERED * BENCH_PIXELS)
        return VIA_FAIL(VIA_ERROR_DRIVER,
                        "the rasterisers differ in %.0f pixels, and cover %.0f, of %zu", different,
                        covered, BENCH_PIXELS);
    return VIA_OK;
}
