/* A preview's points: the box round them that is in view, their colours and their size. */
#ifndef VIA_VIEW_PREVIEW_CLOUD_H
#define VIA_VIEW_PREVIEW_CLOUD_H

#include "view/preview/content.h"
#include "view/preview/legend.h"

/* Its owner sets the view and the stream, and zeroes the rest. The bridge frees the points. */
typedef struct via_cloud {
    via_view *view;
    via_stream stream;
    via_resource points;
    uint64_t point_capacity;
    double box[2][3]; /* its least and greatest corners */
    bool has_box;
} via_cloud;

/* Converts the content to via_points, and fills in how to draw them and their colours' range. */
via_status via_cloud_prepare(via_cloud *cloud, const via_content *content, via_content_area area,
                             via_points_desc *points, via_range *range);

#endif
