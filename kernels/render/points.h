/* Where a point lands and what it leaves there. shaders/points.vert does the same. */
#ifndef VIA_KERNELS_RENDER_POINTS_H
#define VIA_KERNELS_RENDER_POINTS_H

#include "kernels/common/portable.h"

#include <viaduct/view.h>

#include <string.h>

#define VIA_BLENDS (VIA_BLEND_SPHERES + 1) /* a table of them leaves the default's entry empty */
#define VIA_BACKGROUND VIA_COLOUR(3, 4, 9, 255)

/* Laid out as the shaders' constants are. The three rows are multiplied with (x, y, z, 1), and a
 * point's pixel is (to_x, to_y) / via_apparent_depth(to_depth). */
typedef struct via_point_style {
    float to_x[4];
    float to_y[4];
    float to_depth[4];
    int32_t width;
    int32_t height;
    float nearest;         /* points in front of this depth are not drawn */
    float light;           /* in each pixel of a full-strength point at depth 1 */
    float brightest_depth; /* nearer points grow no brighter */
    int32_t radius;
    uint32_t blend;     /* a via_blend, and not the default */
    float focal_length; /* in pixels */
    float sphere_radius;
    float orthographic_depth; /* the target's depth with an orthographic lens, or else 0 */
    uint32_t padding[2];
} via_point_style;

/* The pixels that a point covers, bounds included. */
typedef struct via_footprint {
    int32_t left;
    int32_t right;
    int32_t top;
    int32_t bottom;
    float depth;
} via_footprint;

VIA_ELEMENT float via_apply_row(const float row[4], via_point point)
{
    return row[0] * point.x + row[1] * point.y + row[2] * point.z + row[3];
}

/* The depth that decides how large and how bright something looks. */
VIA_ELEMENT float via_apparent_depth(const via_point_style *style, float depth)
{
    return style->orthographic_depth > 0 ? style->orthographic_depth : depth;
}

/* False for a point whose centre is off the image, or that has a NaN coordinate. */
VIA_ELEMENT bool via_project(const via_point_style *style, via_point point, via_footprint *covered)
{
    float depth = via_apply_row(style->to_depth, point);
    float inverse = 1.0F / via_apparent_depth(style, depth);
    float x = via_apply_row(style->to_x, point) * inverse;
    float y = via_apply_row(style->to_y, point) * inverse;
    if (!(depth > style->nearest && x >= 0 && x < (float)style->width && y >= 0 &&
          y < (float)style->height))
        return false;

    int32_t column = (int32_t)x;
    int32_t row = (int32_t)y;
    int32_t radius = style->radius;
    covered->left = column > radius ? column - radius : 0;
    covered->right = column + radius < style->width ? column + radius : style->width - 1;
    covered->top = row > radius ? row - radius : 0;
    covered->bottom = row + radius < style->height ? row + radius : style->height - 1;
    covered->depth = depth;
    return true;
}

/* Greater for a nearer point, and never 0, which marks an empty pixel. */
VIA_ELEMENT uint64_t via_depth_key(const via_point_style *style, float depth, uint32_t colour)
{
    float nearness = style->nearest / depth;
    uint32_t bits;
    memcpy(&bits, &nearness, sizeof bits);
    return (uint64_t)bits << 32 | colour | VIA_COLOUR(0, 0, 0, 255);
}

VIA_ELEMENT uint32_t via_depth_pixel(uint64_t key)
{
    return key != 0 ? (uint32_t)key : VIA_BACKGROUND;
}

VIA_ELEMENT float via_channel(uint32_t colour, int index)
{
    return (float)(colour >> 8 * index & 255) * (1.0F / 255);
}

/* Colours are stored with a gamma of 2. */
VIA_ELEMENT via_vector via_light_of(uint32_t colour, float amount)
{
    float red = via_channel(colour, 0);
    float green = via_channel(colour, 1);
    float blue = via_channel(colour, 2);
    return via_vector_of(amount * red * red, amount * green * green, amount * blue * blue, 0);
}

/* Light falls off with the square of the depth, so zooming keeps a surface's brightness. */
VIA_ELEMENT via_vector via_point_light(const via_point_style *style, float depth, uint32_t colour)
{
    float distance = via_greater(via_apparent_depth(style, depth), style->brightest_depth);
    return via_light_of(colour, style->light * via_channel(colour, 3) / (distance * distance));
}

/* Whether the pipeline draws floats for a later pass: light, or a colour and its nearness. */
VIA_ELEMENT bool via_blend_is_deferred(uint32_t blend)
{
    return blend == VIA_BLEND_GLOW || blend == VIA_BLEND_RELIEF;
}

#endif
