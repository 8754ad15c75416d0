/* Depth shading: a pixel darkens by how far it lies behind its neighbours, which outlines edges and
 * brings out slopes. shaders/glow.comp does the same. */
#ifndef VIA_KERNELS_RENDER_RELIEF_H
#define VIA_KERNELS_RENDER_RELIEF_H

#include "kernels/render/points.h"

#define VIA_RELIEF_STRENGTH 0.045F /* for a step as deep as a pixel is wide */
#define VIA_RELIEF_DARKEST 0.25F

VIA_ELEMENT float via_key_nearness(uint64_t key)
{
    uint32_t bits = (uint32_t)(key >> 32);
    float nearness;
    memcpy(&nearness, &bits, sizeof nearness);
    return nearness;
}

VIA_ELEMENT uint32_t via_relief_pixel(const via_point_style *style, const uint64_t *keys, int32_t x,
                                      int32_t y)
{
    uint64_t key = keys[y * style->width + x];
    if (key == 0)
        return VIA_BACKGROUND;

    int32_t reach = style->radius + 1;
    float behind = 0;
    for (int32_t side = 0; side < 4; side++) {
        int32_t column = x + (side == 0 ? reach : 0) - (side == 1 ? reach : 0);
        int32_t row = y + (side == 2 ? reach : 0) - (side == 3 ? reach : 0);
        if (column >= 0 && column < style->width && row >= 0 && row < style->height)
            behind += via_greater(
                via_key_nearness(keys[row * style->width + column]) / via_key_nearness(key) - 1, 0);
    }

    float steps = behind * style->focal_length / (float)reach;
    float shade = VIA_RELIEF_DARKEST + (1 - VIA_RELIEF_DARKEST) / (1 + VIA_RELIEF_STRENGTH * steps);
    uint32_t pixel = VIA_COLOUR(0, 0, 0, 255);
    for (int index = 0; index < 3; index++)
        pixel |= (uint32_t)(int32_t)(255 * shade * via_channel((uint32_t)key, index)) << 8 * index;
    return pixel;
}

VIA_ELEMENT uint32_t via_resolve_depth(const via_point_style *style, const uint64_t *keys,
                                       int32_t x, int32_t y)
{
    return style->blend == VIA_BLEND_RELIEF ? via_relief_pixel(style, keys, x, y)
                                            : via_depth_pixel(keys[y * style->width + x]);
}

#endif
