/* The steps view: Blelloch's scan, a level at a time. */
#ifndef DEMOS_SCAN_STEPS_H
#define DEMOS_SCAN_STEPS_H

#include "demos/app/app.h"
#include "demos/scan/values.h"

#define STEPS_MOST_VALUES 128
#define STEPS_MOST_ROWS 17

typedef struct steps {
    via_bridge *bridge;
    via_scan_desc scan; /* without its memory */
    via_resource buffer;
    uint32_t depth;
    uint32_t width;
    uint32_t last_row;
    uint32_t row;                                         /* the latest that is shown */
    via_value cells[STEPS_MOST_ROWS * STEPS_MOST_VALUES]; /* a packed copy, for the labels */
    double low;                                           /* of the bars */
    double high;
} steps;

/* Adds its own fields to `report`. */
via_status steps_play(app *app, const values *values, cJSON *report);

via_status steps_draw(via_view *view, const steps *steps, bool paused);

#endif
