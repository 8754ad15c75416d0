/* The live view: the fast kernel scans every frame, and both arrays are plotted. */
#ifndef DEMOS_SCAN_LIVE_H
#define DEMOS_SCAN_LIVE_H

#include "demos/app/app.h"
#include "demos/scan/values.h"

/* Values without data are generated, and change. Adds its own fields to `report`. */
via_status live_play(app *app, const values *values, cJSON *report);

#endif
