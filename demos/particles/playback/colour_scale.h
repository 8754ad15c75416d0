/* How an attribute's values become colours. */
#ifndef DEMOS_PARTICLES_PLAYBACK_COLOUR_SCALE_H
#define DEMOS_PARTICLES_PLAYBACK_COLOUR_SCALE_H

#include "demos/app/options.h"
#include "demos/particles/playback/attribute.h"

#define COLOUR_OF_GAPS VIA_COLOUR(110, 110, 116, 255)

typedef struct colour_scale {
    const char *title;
    scale_kind kind;
    via_colour_map map;
    double low; /* the values at the map's ends */
    double high;
    bool has_lower; /* some values lie beyond them, and take the ends' colours */
    bool has_higher;
    const char *gaps;                 /* what COLOUR_OF_GAPS stands for; NULL if nothing has it */
    const attribute_summary *summary; /* for its categories; it is not owned */
} colour_scale;

/* `kind` and `limits` are the user's, or 0 and NULL to take them from the values. */
colour_scale colour_scale_for(const char *title, const attribute_summary *summary, scale_kind kind,
                              const double limits[2]);

/* Opaque colours. */
void colour_scale_apply(const colour_scale *scale, const double *values, size_t count,
                        uint32_t *colours);

#endif
