/* The layers of the next frame, and their painting. */
#ifndef VIA_VIEW_SHEET_H
#define VIA_VIEW_SHEET_H

#include "figures.h"
#include "plot.h"
#include "view/font.h"

#define VIA_MEASURING_COLUMNS 1024

typedef struct via_sheet_plot {
    via_plot_desc desc; /* its area is that of the values, in whole pixels */
    size_t figures_before;
    float thickness;
} via_sheet_plot;

typedef struct via_sheet {
    via_font *font;
    via_resource spans; /* a resource, so that the ledger orders plots on different streams */
    via_figure *figures;
    size_t figure_count;
    size_t figure_room;
    size_t plot_count;
    via_sheet_plot plots[VIA_MAX_PLOTS];
} via_sheet;

void via_sheet_destroy(via_sheet *sheet);
via_status via_sheet_add_figure(via_sheet *sheet, via_figure figure);

static inline bool via_sheet_is_empty(const via_sheet *sheet)
{
    return sheet->figure_count == 0 && sheet->plot_count == 0;
}

via_status via_sheet_clear_canvas(via_bridge *bridge, via_canvas canvas, uint32_t colour,
                                  via_stream stream);
via_status via_sheet_paint(via_bridge *bridge, via_sheet *sheet, via_canvas canvas,
                           via_stream stream);

/* Waits for the stream. */
via_status via_sheet_measure(via_bridge *bridge, via_sheet *sheet, const via_plot_desc *plot,
                             via_stream stream, via_span *span);

#endif
