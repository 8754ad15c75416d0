/* Draws a preview's content in a view. */
#ifndef VIA_PREVIEW_EASEL_H
#define VIA_PREVIEW_EASEL_H

#include "preview/content.h"

/* The view's bridge frees what this holds. */
typedef struct via_easel {
    via_view *view;
    via_stream stream;
    bool follows_content; /* in size */
    uint32_t subject;     /* what the camera was set up for; see subject_of */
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

/* The range that colours or a plot's axis span. `values` are a colour's channels if they say so. */
via_status via_easel_find_range(const via_easel *easel, const via_content *content,
                                const via_grid *values, bool are_channels, via_range *range);

/* In cloud.c. It converts the points, and fills in the range of their colours. */
via_status via_cloud_prepare(via_easel *easel, const via_content *content, via_layout layout,
                             via_points_desc *points, via_range *range);
bool via_cloud_is_mapped(const via_content *content);

#endif
