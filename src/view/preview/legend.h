/* The words round a preview's content. */
#ifndef VIA_VIEW_PREVIEW_LEGEND_H
#define VIA_VIEW_PREVIEW_LEGEND_H

#include <viaduct/layers.h>

/* Before the view's scale. */
#define VIA_LEGEND_LEAST_HEIGHT 120
#define VIA_CAPTION_HEIGHT 30

/* It fills a strip at the right edge. */
float via_legend_width(const via_view *view);
via_status via_legend_add(via_view *view, via_colour_map map, via_range range);

via_status via_caption_add(via_view *view, const char *caption);

#endif
