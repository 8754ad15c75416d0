/* What a view holds. */
#ifndef VIA_VIEW_VIEW_H
#define VIA_VIEW_VIEW_H

#include "support/common.h"
#include "support/egl_context.h"
#include "view/compute_raster.h"

struct via_view {
    via_view_info info;
    via_raster raster;
    via_camera camera;
    via_window window;
    bool opengl;
    via_egl_context egl; /* when it is headless */
    via_bridge *bridge;
    via_presenter *presenter;
    via_compute_raster compute_raster;
    via_sheet sheet;
    bool sized;     /* the presenter and the rasteriser have the size in `info` */
    bool has_frame; /* of that size */
    char opengl_fallback[VIA_MESSAGE_SIZE];
    char headless_fallback[VIA_MESSAGE_SIZE];
};

/* As via_view_create, but a window waits for via_view_show. */
via_status via_view_create_hidden(const via_view_desc *desc, via_view **view);
void via_view_show(via_view *view);

/* Releases another view's OpenGL context, if it is of the other kind: window or headless. */
void via_view_make_way(const via_view *view);
via_status via_view_make_current(const via_view *view);

/* Checks that the view can be used, and makes its OpenGL context current. */
via_status via_view_enter(const via_view *view);

via_status via_view_check_size(uint32_t width, uint32_t height);
via_status via_view_resize(via_view *view, uint32_t width, uint32_t height);

#endif
