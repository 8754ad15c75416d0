/* Draws a preview's content in a view. */
#ifndef VIA_VIEW_PREVIEW_RENDERER_H
#define VIA_VIEW_PREVIEW_RENDERER_H

#include "view/preview/content.h"

/* Each has its own camera. */
typedef enum via_subject {
    VIA_SUBJECT_NONE,
    VIA_SUBJECT_PLOT,
    VIA_SUBJECT_IMAGE,
    VIA_SUBJECT_PLANE, /* of points */
    VIA_SUBJECT_SPACE,
} via_subject;

/* The view's bridge frees what this holds. */
typedef struct via_preview_renderer {
    via_view *view;
    via_stream stream;
    bool follows_content; /* in size */
    via_subject subject;
    via_camera home;
    via_resource points;
    uint64_t point_capacity;
    double frame[2][3]; /* the corners of the box of points in view */
    bool framed;
} via_preview_renderer;

/* What is left of the picture beside the legend, in pixels. */
typedef struct via_layout {
    float width;
    float height;
    bool has_legend;
} via_layout;

via_status via_renderer_draw(via_preview_renderer *renderer, const via_content *content);

via_status via_renderer_measure(const via_preview_renderer *renderer, const via_grid *values,
                                via_range *range);

/* The range that colours or a plot's axis span, given that of the values or the
 * values themselves. */
via_range via_renderer_settle_range(const via_content *content, via_range range, bool are_channels);
via_status via_renderer_find_range(const via_preview_renderer *renderer, const via_content *content,
                                   const via_grid *values, bool are_channels, via_range *range);

/* In cloud.c. It converts the points, and fills in the range of their colours. */
via_status via_cloud_prepare(via_preview_renderer *renderer, const via_content *content,
                             via_layout layout, via_points_desc *points, via_range *range);
bool via_cloud_is_mapped(const via_content *content);

#endif
