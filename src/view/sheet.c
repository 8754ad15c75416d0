#include "view/sheet.h"

#include "dispatch.h"
#include "support/common.h"

#include <stdlib.h>

#define FIRST_ROOM 1024

void via_sheet_destroy(via_sheet *sheet)
{
    via_font_destroy(sheet->font);
    free(sheet->figures);
}

via_status via_sheet_add_figure(via_sheet *sheet, via_figure figure)
{
    if (sheet->figure_count == VIA_MAX_FIGURES)
        return VIA_FAIL(VIA_ERROR_LIMIT, "a frame has at most %d boxes, lines and characters",
                        VIA_MAX_FIGURES);

    if (sheet->figure_count == sheet->figure_room) {
        size_t room = VIA_MAX(2 * sheet->figure_room, FIRST_ROOM);
        via_figure *figures = realloc(sheet->figures, room * sizeof *figures);
        if (!figures)
            return VIA_NO_MEMORY("the layers");
        sheet->figures = figures;
        sheet->figure_room = room;
    }
    sheet->figures[sheet->figure_count++] = figure;
    return VIA_OK;
}

static via_status paint_figures(via_bridge *bridge, via_figures_job *job, const via_figure *figures,
                                size_t begin, size_t end, via_stream stream)
{
    bool cpu = via_bridge_get_info(bridge)->compute == VIA_COMPUTE_CPU;
    for (; begin < end; begin += job->count) {
        job->count = VIA_MIN(end - begin, cpu ? VIA_FIGURES_PER_CALL : VIA_FIGURES_PER_LAUNCH);
        memcpy(job->figures, figures + begin, job->count * sizeof *figures);

        size_t size = offsetof(via_figures_job, figures) + job->count * sizeof *figures;
        VIA_TRY(cpu ? via_stream_call(bridge, stream, via_figures_cpu, job, size)
                    : VIA_DISPATCH(via_figures, bridge, job, stream));
    }
    return VIA_OK;
}

via_status via_sheet_clear_canvas(via_bridge *bridge, via_canvas canvas, uint32_t colour,
                                  via_stream stream)
{
    via_figure all = {.x[1] = (float)canvas.width,
                      .y[1] = (float)canvas.height,
                      .colour = colour,
                      .kind = VIA_FIGURE_CLEAR};
    return paint_figures(bridge, &(via_figures_job){.canvas = canvas}, &all, 0, 1, stream);
}

/* Copies the columns' spans to `spans`, unless that is NULL. */
static via_status run_plot(via_bridge *bridge, via_sheet *sheet, const via_plot_desc *plot,
                           via_plot_job job, via_stream stream, via_span *spans)
{
    if (sheet->spans.id == 0)
        VIA_TRY(via_buffer_create(bridge,
                                  &VIA_DESC(via_buffer_desc, .label = "the viewer's plot columns",
                                            .size = VIA_VIEW_MAX_SIZE * sizeof(via_span)),
                                  &sheet->spans));

    via_resource resources[] = {sheet->spans, plot->buffer};
    via_access accesses[] = {{sheet->spans, VIA_DISCARD}, {plot->buffer, VIA_READ}};
    via_mapping mapped[VIA_COUNT(accesses)];
    uint32_t count = plot->memory ? 1 : 2;
    VIA_TRY(via_map(bridge, accesses, count, stream, mapped));

    const char *values = plot->memory ? plot->memory : mapped[1].pointer;
    job.values = values + plot->first * via_scalar_size(plot->type);
    job.count = plot->count;
    job.type = plot->type;
    job.spans = mapped[0].pointer;

    via_status status = VIA_DISPATCH(via_plot, bridge, &job, stream);
    if (status == VIA_OK && spans)
        status = via_memory_read(bridge, spans, job.spans, job.columns * sizeof *spans, stream);
    return via_first_failure(status, via_unmap(bridge, resources, count, stream));
}

via_status via_sheet_paint(via_bridge *bridge, via_sheet *sheet, via_canvas canvas,
                           via_stream stream)
{
    via_figures_job figures = {.canvas = canvas};
    VIA_TRY(via_font_upload(sheet->font, &figures.atlas));

    size_t painted = 0;
    for (const via_sheet_plot *plot = sheet->plots; plot < sheet->plots + sheet->plot_count;
         plot++) {
        VIA_TRY(
            paint_figures(bridge, &figures, sheet->figures, painted, plot->figures_before, stream));
        painted = plot->figures_before;

        const via_plot_desc *desc = &plot->desc;
        via_plot_job job = {
            .style = desc->style,
            .columns = (uint32_t)desc->area.width,
            .canvas = canvas,
            .area = desc->area,
            .low = desc->low,
            .high = desc->high,
            .colour = desc->colour,
            .thickness = plot->thickness,
        };
        VIA_TRY(run_plot(bridge, sheet, desc, job, stream, NULL));
    }
    return paint_figures(bridge, &figures, sheet->figures, painted, sheet->figure_count, stream);
}

via_status via_sheet_measure(via_bridge *bridge, via_sheet *sheet, const via_plot_desc *plot,
                             via_stream stream, via_span *span)
{
    via_span spans[VIA_MEASURING_COLUMNS];
    via_plot_job job = {.columns = VIA_MEASURING_COLUMNS, .measures = true};
    VIA_TRY(run_plot(bridge, sheet, plot, job, stream, spans));

    *span = via_span_empty();
    for (size_t i = 0; i < VIA_MEASURING_COLUMNS; i++)
        *span = via_span_join(*span, spans[i]);
    return VIA_OK;
}
