/* A cloud of points that does not move. */
#ifndef DEMOS_PARTICLES_MODELS_STILL_H
#define DEMOS_PARTICLES_MODELS_STILL_H

#include "demos/particles/models/cloud.h"
#include "demos/particles/models/model.h"

/* `pixels` is the picture's height. */
via_status still_create(via_bridge *bridge, const cloud *cloud, uint32_t pixels, model *created);

#endif
