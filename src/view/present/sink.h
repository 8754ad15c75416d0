/* Where finished frames go. A view gives each frame to every sink in its list. */
#ifndef VIA_VIEW_PRESENT_SINK_H
#define VIA_VIEW_PRESENT_SINK_H

#include <viaduct/resource.h>

/* Its work is queued, and may not have run yet. */
typedef struct via_finished_frame {
    uint32_t width;
    uint32_t height;
    /* Its RGBA pixels, the top row first: a buffer to map for reading, until the next frame or
     * resize. Zero if the pipeline drew points, which only the presenter's image then holds. */
    via_resource pixels;
} via_finished_frame;

/* The first member of each kind of sink. */
typedef struct via_sink {
    /* Runs on the view's thread, with its OpenGL context current. A failure is via_view_draw's. */
    via_status (*take)(struct via_sink *sink, const via_finished_frame *frame);
    struct via_sink *next;
} via_sink;

static inline void via_sink_append(via_sink **list, via_sink *sink)
{
    while (*list)
        list = &(*list)->next;
    *list = sink;
}

#endif
