#include "view/present/window_sink.h"

#include "view/window/display.h"

/* A window that has gone closes the view, and is no error. */
static via_status present(via_sink *base, const via_finished_frame *frame)
{
    (void)frame;
    const via_window_sink *sink = (via_window_sink *)base;
    via_window *window = sink->window;
    if (!sink->visible)
        return VIA_OK;

    bool vsync = sink->vsync && via_window_pace(window);
    via_display_begin_call(window->timeout_ms);
    via_status status = sink->presenter->ops->present(sink->presenter, vsync);
    via_display_end_call();

    window->gone |= status == VIA_ERROR_NO_DISPLAY;
    return status == VIA_OK || via_window_exists(window) ? status : VIA_OK;
}

via_window_sink via_window_sink_for(via_presenter *presenter, via_window *window)
{
    return (via_window_sink){.base.take = present, .presenter = presenter, .window = window};
}
