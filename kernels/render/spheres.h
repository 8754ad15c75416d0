/* Points as lit spheres: a ray through each pixel meets the true surface. The spheres' shaders do
 * the same. Space here is the camera's, with x right, y down and z ahead. */
#ifndef VIA_KERNELS_RENDER_SPHERES_H
#define VIA_KERNELS_RENDER_SPHERES_H

#include "kernels/overlay/canvas.h"

typedef struct via_sphere {
    via_vector centre; /* w is the radius */
    uint32_t colour;
    via_bounds bounds;
} via_sphere;

/* The low (`side` is -1) or high (1) edge of the sphere's bounding box on one axis of the image, in
 * pixels from the middle. */
VIA_ELEMENT float via_sphere_edge(const via_point_style *style, float across, float depth,
                                  float radius, float side)
{
    float edge = across + side * radius;
    float corner_depth = depth - (edge * side > 0 ? radius : -radius);
    return style->focal_length * (edge / via_apparent_depth(style, corner_depth));
}

/* False for a sphere that is off the image, or reaches the camera. */
VIA_ELEMENT bool via_place_sphere(const via_point_style *style, via_point point, via_sphere *sphere)
{
    float focal = style->focal_length;
    float middle_x = (float)style->width / 2;
    float middle_y = (float)style->height / 2;
    float depth = via_apply_row(style->to_depth, point);
    float apparent = via_apparent_depth(style, depth);
    float x = (via_apply_row(style->to_x, point) - middle_x * apparent) / focal;
    float y = (via_apply_row(style->to_y, point) - middle_y * apparent) / focal;
    float radius = style->sphere_radius * via_channel(point.colour, 3);
    if (!(depth - radius > style->nearest) || !isfinite(x + y + depth))
        return false;

    via_canvas image = {NULL, style->width, style->height};
    sphere->centre = via_vector_of(x, y, depth, radius);
    sphere->colour = point.colour;
    sphere->bounds = via_bounds_on(image, middle_x + via_sphere_edge(style, x, depth, radius, -1),
                                   middle_y + via_sphere_edge(style, y, depth, radius, -1),
                                   middle_x + via_sphere_edge(style, x, depth, radius, 1),
                                   middle_y + via_sphere_edge(style, y, depth, radius, 1));
    return sphere->bounds.left < sphere->bounds.right && sphere->bounds.top < sphere->bounds.bottom;
}

/* Whether its nearest point is in front of what a pixel holds. */
VIA_ELEMENT bool via_sphere_may_show(const via_point_style *style, const via_sphere *sphere,
                                     uint64_t key)
{
    return via_depth_key(style, sphere->centre.z - sphere->centre.w, ~0U) >= key;
}

/* Shades a surface with the normal (x, y, z): one light above and left of the camera, and some
 * ambient light. */
VIA_ELEMENT uint32_t via_light_surface(uint32_t colour, float x, float y, float z)
{
    float facing = via_greater(-0.40F * x - 0.60F * y - 0.69F * z, 0);
    float gloss = via_greater(-0.22F * x - 0.33F * y - 0.918F * z, 0);
    for (int square = 0; square < 5; square++)
        gloss *= gloss;

    uint32_t lit = 0;
    for (int index = 0; index < 3; index++) {
        float level = via_channel(colour, index) * (0.22F + 0.78F * facing) + 0.35F * gloss;
        lit |= (uint32_t)(int32_t)(255 * via_lesser(level, 1)) << 8 * index;
    }
    return lit;
}

/* As via_depth_key, or 0 where the ray misses. */
VIA_ELEMENT uint64_t via_sphere_key(const via_point_style *style, const via_sphere *sphere,
                                    int32_t column, int32_t row)
{
    via_vector centre = sphere->centre;
    float x = ((float)column + 0.5F - (float)style->width / 2) / style->focal_length;
    float y = ((float)row + 0.5F - (float)style->height / 2) / style->focal_length;

    /* Orthographic rays are parallel, so move the sphere until this one runs along z. */
    if (style->orthographic_depth > 0) {
        centre.x -= x * style->orthographic_depth;
        centre.y -= y * style->orthographic_depth;
        x = y = 0;
    }
    float length = x * x + y * y + 1;

    /* From the ray's closest approach, which keeps small and distant spheres exact. */
    float closest = (x * centre.x + y * centre.y + centre.z) / length;
    via_vector offset = via_add_scaled(via_vector_of(-centre.x, -centre.y, -centre.z, 0), closest,
                                       via_vector_of(x, y, 1, 0));
    float spare =
        centre.w * centre.w - offset.x * offset.x - offset.y * offset.y - offset.z * offset.z;
    if (!(spare > 0))
        return 0;

    float back = sqrtf(spare / length);
    return via_depth_key(style, closest - back,
                         via_light_surface(sphere->colour, (offset.x - back * x) / centre.w,
                                           (offset.y - back * y) / centre.w,
                                           (offset.z - back) / centre.w));
}

#endif
