/* The colour maps, as ramps through nine colours. Viridis and Inferno follow matplotlib's, whose
 * values are in the public domain. */
#ifndef VIA_KERNELS_RENDER_COLOUR_MAP_H
#define VIA_KERNELS_RENDER_COLOUR_MAP_H

#include "kernels/overlay/canvas.h"

#define VIA_RAMP_STOPS 9
#define VIA_COLOUR_MAPS (VIA_COLOUR_MAP_GREY + 1)

/* It is passed in a job, so that a kernel needs no table. Each stop is 0xRRGGBB. */
typedef struct via_ramp {
    uint32_t stops[VIA_RAMP_STOPS];
} via_ramp;

static inline via_ramp via_ramp_of(via_colour_map map)
{
    static const via_ramp ramps[VIA_COLOUR_MAPS] = {
        {{0x440154, 0x472d7b, 0x3b528b, 0x2c728e, 0x21918c, 0x28ae80, 0x5ec962, 0xaddc30,
          0xfde725}},
        {{0x000004, 0x210c4a, 0x57106e, 0x8a226a, 0xbc3754, 0xe45a31, 0xf98e09, 0xf9cb35,
          0xfcffa4}},
        {{0x2a5cff, 0x3f8cff, 0x6fc0ff, 0xb4e4f5, 0xf2f0e0, 0xffd78a, 0xffa544, 0xff6a2e,
          0xf0303c}},
        {{0x000000, 0x202020, 0x404040, 0x606060, 0x808080, 0x9f9f9f, 0xbfbfbf, 0xdfdfdf,
          0xffffff}},
    };
    return ramps[map];
}

/* An opaque VIA_COLOUR. Places beyond 0 to 1 get the ends' colours, and a NaN the first. */
VIA_ELEMENT uint32_t via_ramp_colour(const via_ramp *ramp, float place)
{
    float along = via_clamp(place, 0, 1) * (VIA_RAMP_STOPS - 1);
    int32_t stop = (int32_t)via_lesser(along, VIA_RAMP_STOPS - 2);
    along -= (float)stop;

    uint32_t colour = VIA_COLOUR(0, 0, 0, 255);
    for (int index = 0; index < 3; index++) {
        float from = (float)(ramp->stops[stop] >> 8 * (2 - index) & 255);
        float to = (float)(ramp->stops[stop + 1] >> 8 * (2 - index) & 255);
        colour |= (uint32_t)(int32_t)rintf(from + along * (to - from)) << 8 * index;
    }
    return colour;
}

#endif
