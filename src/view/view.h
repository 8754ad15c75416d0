/* What a view holds. */
#ifndef VIA_VIEW_VIEW_H
#define VIA_VIEW_VIEW_H

#include "base/common.h"
#include "view/group/input.h"
#include "view/group/planes.h"
#include "view/input/controls.h"
#include "view/overlay/draw_list.h"
#include "view/present/gl_context.h"
#include "view/present/picture_ring.h"
#include "view/present/readback.h"
#include "view/present/window_sink.h"
#include "view/scene/scene.h"
#include "view/web/web_sink.h"

struct via_view {
    via_view_info info;
    via_raster raster;
    via_bridge *bridge;

    via_event_queue events;
    via_controls controls;
    bool polled; /* at least once */
    via_camera camera;
    via_scene scene;

    via_resource framebuffer; /* the storage of a via_pass; zero until a frame needs it */
    via_draw_list draw_list;
    via_picture_ring pictures;
    via_presenter *presenter;
    via_view_context context;
    bool sized; /* all of these have the size in `info` */

    via_sink *sinks;
    via_readback readback;
    via_web_sink web_sink;
    via_window_sink window_sink;
    via_window window;

    /* In a group, a frame is composited later than it is drawn, on a stream of the view's. */
    via_group *group;
    via_planes planes;
    via_stream compositing;
    via_draw_list deferred_layers; /* of that frame: only its figures and its count of arrays */
    bool polled_since_frame;
    via_audience audience;
    via_status poll_status; /* a failure that the next draw or wait reports */
    char poll_message[VIA_MESSAGE_SIZE];

    char opengl_fallback[VIA_MESSAGE_SIZE];
    char headless_fallback[VIA_MESSAGE_SIZE];
    char no_api_fallback[VIA_MESSAGE_SIZE];
};

/* The bridge's flags that allow a slower path. */
#define VIA_VIEW_FALLBACKS                                                                         \
    ((uint32_t)(VIA_BRIDGE_ALLOW_PEER | VIA_BRIDGE_ALLOW_STAGED | VIA_BRIDGE_ALLOW_CPU))

/* Whether a view that failed with this status might work on another API or transport. */
bool via_view_may_try_another_path(via_status status);

/* The same compute side, with nothing that asks for graphics. */
via_bridge_desc via_view_without_graphics(via_bridge_desc bridge);

/* As via_view_create, but a window waits for via_view_show. */
via_status via_view_create_hidden(const via_view_desc *desc, via_view **view);
void via_view_show(via_view *view);

/* Any view's poll queues the events of all windows. This applies those of a view that its program
 * has never polled. */
void via_view_apply_unpolled_input(via_view *view);

/* In a group, these are collective. The first gives every rank the input that rank 0 has applied.
 * The second completes the latest frame, and reports a poll's failure. */
via_status via_view_share_input(via_view *view, bool open);
via_status via_view_finish(via_view *view);

/* Refuses NULL, and a view whose destruction failed half way. */
via_status via_view_check(const via_view *view);

/* Runs `work` on a usable view, with its OpenGL context current. */
via_status via_view_run(via_view *view, via_status (*work)(via_view *view, void *user), void *user);

/* Lets the latest frame's copy to the host run while the caller does other work. via_view_read
 * collects it. */
via_status via_view_start_read(via_view *view);

via_status via_view_check_size(uint32_t width, uint32_t height);
via_status via_view_resize(via_view *view, uint32_t width, uint32_t height);

#endif
