/* A window on the layer's display, and a headless twin that draws the same frames. */
#ifndef SWAPCHAIN_FIXTURE_H
#define SWAPCHAIN_FIXTURE_H

#include "tests/swapchain/display.h"
#include "tests/unit/unit.h"

#include <viaduct/view.h>

enum {
    WIDTH = 97,
    HEIGHT = 61
};

typedef struct scene {
    via_view *view;
    via_resource points;
} scene;

/* What the next views are made with. */
extern via_bridge_desc bridge_desc;
extern via_raster raster;

extern scene window;

/* Gives the display the settings of a common desktop. */
void reset_display(void);

via_status create_view(uint32_t flags, via_view **view);
void open_window(void);
void close_views(void);

/* Returns once the window has that size. */
void resize_window(uint32_t width, uint32_t height);

/* Draws the window's next frame, which differs from those before it. */
via_status draw_frame(void);

/* Draws frames back to back. Each must be presented, in order, as the twin draws it. */
void expect_shown(uint32_t count);

/* None may be presented, and yet the latest must read back as the twin draws it. */
void expect_skipped(uint32_t count);

/* A cmocka teardown that fails if either layer has complained. */
int check_layers(void **state);

#endif
