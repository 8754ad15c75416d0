/* A preview's colour legend and caption. */
#ifndef VIA_VIEW_PREVIEW_LEGEND_H
#define VIA_VIEW_PREVIEW_LEGEND_H

#include <viaduct/layers.h>

/* In pixels at a scale of 1. */
#define VIA_LEGEND_LEAST_HEIGHT 120
#define VIA_CAPTION_HEIGHT 30

#define VIA_CAPTION_PANEL VIA_COLOUR(12, 15, 26, 205)

/* What is left of the picture beside the legend, in pixels. */
typedef struct via_content_area {
    float width;
    float height;
} via_content_area;

/* The legend fills a strip at the right edge. */
float via_legend_width(const via_view *view);
via_status via_legend_add(via_view *view, via_colour_map map, via_range range);

via_status via_caption_add(via_view *view, const char *caption, float top);

#endif
