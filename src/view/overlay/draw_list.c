#include "view/overlay/draw_list.h"

#include "base/common.h"
#include "kernels/array/measure.h"
#include "kernels/common/dispatch.h"

#include <stdlib.h>

#define FIRST_CAPACITY 1024

void via_draw_list_destroy(via_draw_list *draw_list)
{
    via_font_destroy(draw_list->font);
    free(draw_list->figures);
}

via_status via_draw_list_add_figure(via_draw_list *draw_list, via_figure figure)
{
    if (draw_list->figure_count == VIA_MAX_FIGURES)
        return VIA_FAIL(VIA_ERROR_LIMIT, "a frame has at most %d boxes, lines and characters",
                        VIA_MAX_FIGURES);

    if (draw_list->figure_count == draw_list->figure_capacity) {
        size_t capacity = VIA_MAX(2 * draw_list->figure_capacity, FIRST_CAPACITY);
        via_figure *figures = realloc(draw_list->figures, capacity * sizeof *figures);
        if (!figures)
            return VIA_NO_MEMORY("the layers");
        draw_list->figures = figures;
        draw_list->figure_capacity = capacity;
    }
    draw_list->figures[draw_list->figure_count++] = figure;
    return VIA_OK;
}

via_status via_draw_list_add_array(via_draw_list *draw_list, via_array_layer layer)
{
    if (draw_list->array_count == VIA_MAX_ARRAY_LAYERS)
        return VIA_FAIL(VIA_ERROR_LIMIT, "a frame has at most %d plots and images",
                        VIA_MAX_ARRAY_LAYERS);
    layer.figures_before = draw_list->figure_count;
    draw_list->arrays[draw_list->array_count++] = layer;
    return VIA_OK;
}

static void swap_counts(size_t *a, size_t *b)
{
    size_t kept = *a;
    *a = *b;
    *b = kept;
}

void via_draw_list_swap_layers(via_draw_list *a, via_draw_list *b)
{
    via_figure *figures = a->figures;
    a->figures = b->figures;
    b->figures = figures;
    swap_counts(&a->figure_count, &b->figure_count);
    swap_counts(&a->figure_capacity, &b->figure_capacity);
    swap_counts(&a->array_count, &b->array_count);
}

static via_status paint_figures(via_bridge *bridge, via_figures_job *job, const via_figure *figures,
                                size_t begin, size_t end, via_stream stream)
{
    bool on_host = via_bridge_get_info(bridge)->capabilities & VIA_CAPABILITY_HOST_KERNELS;
    for (; begin < end; begin += job->count) {
        job->count = VIA_MIN(end - begin, on_host ? VIA_FIGURES_PER_CALL : VIA_FIGURES_PER_LAUNCH);
        memcpy(job->figures, figures + begin, job->count * sizeof *figures);

        size_t size = offsetof(via_figures_job, figures) + job->count * sizeof *figures;
        VIA_TRY(via_dispatch(&via_figures_kernel, bridge, job, size, stream));
    }
    return VIA_OK;
}

bool via_draw_list_covers(const via_draw_list *draw_list, via_canvas canvas)
{
    const via_array_layer *first = draw_list->arrays;
    if (draw_list->array_count == 0 || first->kind != VIA_LAYER_IMAGE ||
        first->image.values.shape[2] == 4)
        return false;
    via_bounds bounds = via_bounds_of_area(canvas, first->image.area);
    return bounds.right - bounds.left == canvas.width &&
           bounds.bottom - bounds.top == canvas.height;
}

via_status via_draw_list_clear_canvas(via_bridge *bridge, via_canvas canvas, uint32_t colour,
                                      via_stream stream)
{
    via_figure all = {.x[1] = (float)canvas.width,
                      .y[1] = (float)canvas.height,
                      .colour = colour,
                      .kind = VIA_FIGURE_CLEAR};
    return paint_figures(bridge, &(via_figures_job){.canvas = canvas}, &all, 0, 1, stream);
}

static via_status ensure_spans(via_bridge *bridge, via_draw_list *draw_list)
{
    via_buffer_desc desc =
        VIA_DESC(via_buffer_desc, .label = "the viewer's plot columns", .size = VIA_SCRATCH_SIZE);
    return draw_list->spans.id == 0 ? via_buffer_create(bridge, &desc, &draw_list->spans) : VIA_OK;
}

static via_status paint_plot(via_bridge *bridge, via_draw_list *draw_list,
                             const via_array_layer *layer, via_canvas canvas, via_stream stream)
{
    const via_plot_desc *plot = &layer->plot;
    VIA_TRY(ensure_spans(bridge, draw_list));
    via_resource resources[] = {draw_list->spans, plot->buffer};
    via_access accesses[] = {{draw_list->spans, VIA_DISCARD}, {plot->buffer, VIA_READ}};
    via_mapping mapped[VIA_COUNT(accesses)];
    uint32_t count = plot->memory ? 1 : 2;
    VIA_TRY(via_map(bridge, accesses, count, stream, mapped));

    const char *values = plot->memory ? plot->memory : mapped[1].pointer;
    via_plot_job job = {
        .values = values + plot->first * via_scalar_size(plot->type),
        .count = plot->count,
        .type = plot->type,
        .style = plot->style,
        .spans = mapped[0].pointer,
        .columns = (uint32_t)plot->area.width,
        .canvas = canvas,
        .area = plot->area,
        .low = plot->low,
        .high = plot->high,
        .colour = plot->colour,
        .thickness = layer->thickness,
    };
    via_status status = VIA_DISPATCH(via_plot, bridge, &job, stream);
    return VIA_FIRST_FAILURE(status, via_unmap(bridge, resources, count, stream));
}

static via_status paint_curve(via_bridge *bridge, via_draw_list *draw_list, via_curve_job job,
                              via_canvas canvas, via_stream stream)
{
    size_t size = sizeof *job.mask.pixels * (size_t)job.mask.width * (size_t)job.mask.height;
    VIA_TRY(via_scratch_buffer_reserve(bridge, &draw_list->mask, size, "the viewer's curves"));

    via_mapping mapped;
    VIA_TRY(
        via_map(bridge, &(via_access){draw_list->mask.resource, VIA_DISCARD}, 1, stream, &mapped));
    job.mask.pixels = mapped.pointer;
    job.canvas = canvas;
    via_status status = VIA_DISPATCH(via_curve, bridge, &job, stream);
    return VIA_FIRST_FAILURE(status, via_unmap(bridge, &draw_list->mask.resource, 1, stream));
}

via_status via_draw_list_paint(via_bridge *bridge, via_draw_list *draw_list, via_canvas canvas,
                               via_stream stream)
{
    via_figures_job figures = {.canvas = canvas};
    VIA_TRY(via_font_upload(draw_list->font, &figures.atlas));

    size_t painted = 0;
    for (size_t i = 0; i < draw_list->array_count; i++) {
        via_array_layer *layer = &draw_list->arrays[i];
        VIA_TRY(paint_figures(bridge, &figures, draw_list->figures, painted, layer->figures_before,
                              stream));
        painted = layer->figures_before;

        layer->image.canvas = canvas;
        if (layer->kind == VIA_LAYER_IMAGE)
            VIA_TRY(VIA_DISPATCH(via_image, bridge, &layer->image, stream));
        else if (layer->kind == VIA_LAYER_CURVE)
            VIA_TRY(paint_curve(bridge, draw_list, layer->curve, canvas, stream));
        else
            VIA_TRY(paint_plot(bridge, draw_list, layer, canvas, stream));
    }
    return paint_figures(bridge, &figures, draw_list->figures, painted, draw_list->figure_count,
                         stream);
}

via_status via_draw_list_map_scratch(via_bridge *bridge, via_draw_list *draw_list,
                                     via_stream stream, void **memory)
{
    via_mapping mapped;
    VIA_TRY(ensure_spans(bridge, draw_list));
    VIA_TRY(via_map(bridge, &(via_access){draw_list->spans, VIA_DISCARD}, 1, stream, &mapped));
    *memory = mapped.pointer;
    return VIA_OK;
}

via_status via_draw_list_measure(via_bridge *bridge, via_draw_list *draw_list,
                                 const via_grid *values, via_stream stream, via_range *range)
{
    void *scratch = NULL;
    VIA_TRY(via_draw_list_map_scratch(bridge, draw_list, stream, &scratch));

    via_span shares[VIA_MEASURE_SHARES];
    via_measure_job job = {via_grid_merged(values), scratch};
    via_status status = VIA_DISPATCH(via_measure, bridge, &job, stream);
    if (status == VIA_OK)
        status = via_memory_read(bridge, job.shares, shares, sizeof shares, stream);
    VIA_TRY(VIA_FIRST_FAILURE(status, via_unmap(bridge, &draw_list->spans, 1, stream)));

    via_span span = via_span_empty();
    for (size_t i = 0; i < VIA_MEASURE_SHARES; i++)
        span = via_span_join(span, shares[i]);
    bool found = span.low <= span.high;
    *range = (via_range){
        .low = found ? span.low : 0, .high = found ? span.high : 0, .has_nan = span.has_nan};
    return VIA_OK;
}
