/* The public calls for plots. */
#include "base/descriptor.h"
#include "view/layers/axes.h"
#include "view/layers/layer.h"
#include "view/scene/array.h"

#include <inttypes.h>

#define LINE_THICKNESS 1.5F

static via_status check_values(const via_view *view, const via_plot_desc *plot)
{
    if ((plot->buffer.id != 0) == (plot->memory != NULL) ||
        (uintptr_t)plot->memory % via_scalar_size(plot->type) != 0)
        return VIA_FAIL(VIA_ERROR_INVALID_ARGUMENT,
                        "via_plot_desc needs either a buffer or aligned memory");

    uint64_t available = VIA_MOST_VALUES;
    const via_resource_info *buffer = NULL;
    if (!plot->memory) {
        VIA_TRY(via_resource_get_info(view->bridge, plot->buffer, &buffer));
        available =
            buffer->shape == VIA_SHAPE_BUFFER ? buffer->size / via_scalar_size(plot->type) : 0;
    }
    if (plot->first > available || plot->count > available - plot->first)
        return VIA_FAIL(VIA_ERROR_OUT_OF_RANGE,
                        "a plot of %" PRIu64 " values from %" PRIu64 " reaches past the %" PRIu64
                        " that '%s' can hold",
                        plot->count, plot->first, available, buffer ? buffer->label : "memory");
    return VIA_OK;
}

/* Sets the plot's area to the part that its values get. */
static via_status read_plot(const via_view *view, const via_plot_desc *theirs, via_plot_desc *plot)
{
    VIA_REQUIRE(view);
    VIA_TRY(VIA_READ_DESC(via_plot_desc, plot, theirs));
    VIA_TRY(via_layer_check_area(plot->area));
    if (plot->type < VIA_SCALAR_I32 || plot->type > VIA_SCALAR_F64 ||
        (unsigned)plot->style > VIA_PLOT_BARS || (plot->flags & ~(uint32_t)VIA_PLOT_AXES))
        return VIA_FAIL(VIA_ERROR_INVALID_ARGUMENT,
                        "via_plot_desc needs a known type, style and flags");

    via_area area = plot->flags & VIA_PLOT_AXES ? via_axes_inner_area(plot->area, view->info.scale)
                                                : plot->area;
    plot->area = via_layer_whole_pixels(area);
    plot->area.width = fminf(plot->area.width, VIA_VIEW_MAX_SIZE);
    plot->colour = via_layer_colour(plot->colour);
    return check_values(view, plot);
}

via_status via_view_add_plot(via_view *view, const via_plot_desc *desc)
{
    via_plot_desc plot;
    VIA_TRY(read_plot(view, desc, &plot));
    if (plot.low == 0 && plot.high == 0)
        plot.high = 1;
    VIA_TRY(via_layer_check_range(plot.low, plot.high));
    if (plot.area.width < 1 || plot.area.height < 1)
        return VIA_OK;

    via_draw_list *draw_list = &view->draw_list;
    size_t before = draw_list->figure_count;
    via_status status =
        plot.flags & VIA_PLOT_AXES ? via_axes_add(view, &plot, view->info.scale) : VIA_OK;
    float thickness = plot.style == VIA_PLOT_LINE ? LINE_THICKNESS * view->info.scale : 1;
    if (status == VIA_OK && plot.count != 0)
        status = via_draw_list_add_array(draw_list,
                                         (via_array_layer){.plot = plot, .thickness = thickness});
    if (status != VIA_OK)
        draw_list->figure_count = before;
    return status;
}

static via_status measure(via_view *view, const via_plot_desc *plot, const char *memory,
                          via_stream stream, via_range *range)
{
    via_grid values = via_grid_packed(memory + plot->first * via_scalar_size(plot->type),
                                      plot->type, 1, &plot->count);
    return via_draw_list_measure(view->bridge, &view->draw_list, &values, stream, range);
}

via_status via_view_measure_plot(via_view *view, const via_plot_desc *desc, via_stream stream,
                                 via_range *range)
{
    VIA_TRY(via_view_check(view));
    VIA_REQUIRE(range);
    via_plot_desc plot;
    VIA_TRY(read_plot(view, desc, &plot));
    if (plot.memory)
        return measure(view, &plot, plot.memory, stream, range);

    via_mapping mapped;
    VIA_TRY(via_map(view->bridge, &(via_access){plot.buffer, VIA_READ}, 1, stream, &mapped));
    via_status status = measure(view, &plot, mapped.pointer, stream, range);
    return VIA_FIRST_FAILURE(status, via_unmap(view->bridge, &plot.buffer, 1, stream));
}

via_status via_view_get_plot_area(via_view *view, const via_plot_desc *desc, via_area *area)
{
    VIA_REQUIRE(area);
    via_plot_desc plot;
    VIA_TRY(read_plot(view, desc, &plot));
    *area = plot.area;
    return VIA_OK;
}
