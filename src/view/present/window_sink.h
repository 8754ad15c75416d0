/* The sink that shows frames in a window. */
#ifndef VIA_VIEW_PRESENT_WINDOW_SINK_H
#define VIA_VIEW_PRESENT_WINDOW_SINK_H

#include "view/present/presenter.h"
#include "view/present/sink.h"

typedef struct via_window_sink {
    via_sink base;
    via_presenter *presenter;
    via_window *window;
    bool visible; /* the view sets these two before each frame */
    bool vsync;
} via_window_sink;

via_window_sink via_window_sink_for(via_presenter *presenter, via_window *window);

#endif
