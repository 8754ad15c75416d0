/* The points of a file without masses, in single precision round an origin of their own. */
#ifndef DEMOS_PARTICLES_MODELS_CLOUD_H
#define DEMOS_PARTICLES_MODELS_CLOUD_H

#include "demos/files/particle_file.h"

#include <viaduct/view.h>

typedef struct cloud {
    via_point *points;
    size_t count;
    size_t capacity;
    double origin[3]; /* these two are in the file's units */
    double unit;
    double colour_scale; /* the file's value for full brightness; 0 while all is black */
} cloud;

/* Where the bulk of it is: a few strays do not count. */
typedef struct cloud_shape {
    float low[3];
    float high[3];
} cloud_shape;

/* A particle_visitor for a cloud that starts as zeros. */
via_status cloud_add(void *user, const particle_file *file, const particle_batch *batch);
void cloud_destroy(cloud *cloud);

cloud_shape cloud_measure(const cloud *cloud);

#endif
