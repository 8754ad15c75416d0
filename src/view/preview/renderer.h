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
typedef struct via_easel {
    via_view *view;
    via_stream stream;
    bool follows_content; /* in size */
    via_subject subject;
    via_camera home;
    via_resource points;
    uint64_t point_room;
    double frame[2][3]; /* the corners of the box of points in view */
    bool framed;
} via_easel;

/* What is left of the picture beside the legend, in pixels. */
typedef struct via_layout {
    float width;
    float height;
    bool has_legend;
} via_layout;

via_status via_easel_draw(via_easel *easel, const via_content *content);

via_status via_easel_measure(const via_easel *easel, const via_grid *values, via_range *range);

/* The range that colours or a plot's axis span, given that of the values or the
 * values themselves. */
via_range via_easel_settle_range(const via_content *content, via_range range, bool are_channels);
via_status via_easel_find_range(const via_easel *easel, const via_content *content,
                                const via_grid *values, bool are_channels, via_range *range);

/* In cloud.c. It converts the points, and fills in the range of their colours. */
via_status via_cloud_prepare(via_easel *easel, const via_content *content, via_layout layout,
                             via_points_desc *points, via_range *range);
bool via_cloud_is_mapped(const via_content *content);

#endif
