/* The key to the particles' colours, in the picture's bottom left corner. */
#ifndef DEMOS_PARTICLES_LEGEND_H
#define DEMOS_PARTICLES_LEGEND_H

#include "demos/app/ui.h"
#include "demos/particles/playback/colour_scale.h"

void legend_add(ui *ui, const colour_scale *scale);

#endif
