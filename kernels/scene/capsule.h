/* Which samples a segment with round ends covers, and how near its tube is there. A point is such a
 * capsule with no length. Its axes are u, along which it runs further, and v. Its cells are a band
 * that follows it, so a diagonal costs no more than its area. */
#ifndef VIA_KERNELS_SCENE_CAPSULE_H
#define VIA_KERNELS_SCENE_CAPSULE_H

#include "kernels/scene/geometry.h"

#define VIA_THINNEST 0.5F          /* a radius that leaves no gap in a line */
#define VIA_SMALLEST_DISC 0.71F    /* a smaller one could fall between samples */
#define VIA_TIE_BREAK (1.0F / 512) /* keeps a line between two rows from covering both */

typedef struct via_capsule {
    via_bounds bounds;    /* of its cells: u, and rows across the band from 0 */
    via_vector start;     /* u, v, nearness and radius */
    via_vector change;    /* of those, to its end */
    float inverse_square; /* of its length */
    float slope;
    float reach; /* along v, from its axis */
    bool steep;  /* u is y */
} via_capsule;

/* Where a coordinate that is `at_a` at `a` and `at_b` at `b` is zero. It is measured from the
 * closer end, since rounding would leave nothing of a step from a very distant one. */
VIA_ELEMENT via_vector via_find_crossing(via_vector a, float at_a, via_vector b, float at_b)
{
    bool from_a = fabsf(at_a) <= fabsf(at_b);
    return via_add_scaled(from_a ? a : b, (from_a ? at_a : at_b) / (at_a - at_b),
                          via_add_scaled(b, -1, a));
}

/* Moves `point` along the segment to the near plane. */
VIA_ELEMENT via_vector via_cut_at_near_plane(const via_target *target, via_vector point,
                                             via_vector other)
{
    if (point.z >= target->nearest)
        return point;
    point = via_find_crossing(point, point.z - target->nearest, other, other.z - target->nearest);
    point.z = target->nearest;
    return point;
}

/* Moves a projected end along the segment, to within the guard band round a picture so long. */
VIA_ELEMENT via_vector via_cut_at_guard_band(via_vector end, via_vector other, float length)
{
    float edge = via_clamp(end.x, -VIA_GUARD_BAND, length + VIA_GUARD_BAND);
    bool crosses = end.x < edge ? other.x > edge : end.x > edge && other.x < edge;
    return crosses ? via_find_crossing(end, end.x - edge, other, other.x - edge) : end;
}

VIA_ELEMENT via_vector via_project_end(const via_target *target, via_vector end, bool world_radius)
{
    via_vector screen = via_to_screen(target, end);
    screen.w = via_greater(world_radius ? end.w * screen.w : end.w, VIA_THINNEST);
    return screen;
}

/* `a` and `b` are projected ends. */
VIA_ELEMENT bool via_set_up_band(const via_target *target, via_vector a, via_vector b,
                                 via_capsule *capsule)
{
    bool steep = fabsf(b.y - a.y) > fabsf(b.x - a.x);
    if (steep) {
        a = via_vector_of(a.y, a.x, a.z, a.w);
        b = via_vector_of(b.y, b.x, b.z, b.w);
    }
    float along = (float)(steep ? target->height : target->width);
    float across = (float)(steep ? target->width : target->height);
    if (fabsf(b.x - a.x) > VIA_GUARD_BAND) {
        a = via_cut_at_guard_band(a, b, along);
        b = via_cut_at_guard_band(b, a, along);
    }

    float radius = via_greater(a.w, b.w);
    float first = ceilf(via_greater(via_lesser(a.x, b.x) - radius - 0.5F, 0));
    float end = floorf(via_lesser(via_greater(a.x, b.x) + radius + 0.5F, along));
    if (!(first < end && via_greater(a.y, b.y) + radius > 0 &&
          via_lesser(a.y, b.y) - radius < across && fabsf(b.x - a.x) + radius < 1e18F))
        return false;

    capsule->start = a.x <= b.x ? a : b;
    capsule->change = via_add_scaled(a.x <= b.x ? b : a, -1, capsule->start);
    capsule->start.y += VIA_TIE_BREAK;
    via_vector change = capsule->change;
    bool has_length = change.x > 1e-6F;
    capsule->inverse_square = has_length ? 1 / (change.x * change.x + change.y * change.y) : 0;
    capsule->slope = has_length ? change.y / change.x : 0;
    capsule->reach = radius * sqrtf(1 + capsule->slope * capsule->slope);
    capsule->steep = steep;

    via_bounds bounds = {(int32_t)first, 0, (int32_t)end,
                         (int32_t)via_lesser(2 * capsule->reach + 1, across)};
    capsule->bounds = bounds;
    return true;
}

/* The ends are in the camera's space, with their radii in w. False if it covers nothing. */
VIA_ELEMENT bool via_set_up_capsule(const via_target *target, via_vector a, via_vector b,
                                    bool world_radius, via_capsule *capsule)
{
    if (!(a.z > target->nearest || b.z > target->nearest))
        return false;
    return via_set_up_band(
        target, via_project_end(target, via_cut_at_near_plane(target, a, b), world_radius),
        via_project_end(target, via_cut_at_near_plane(target, b, a), world_radius), capsule);
}

/* A very small one takes the one sample that holds its centre. */
VIA_ELEMENT bool via_set_up_disc(const via_target *target, via_vector centre, bool world_radius,
                                 via_capsule *capsule)
{
    if (!(centre.z > target->nearest))
        return false;
    via_vector disc = via_project_end(target, centre, world_radius);
    if (disc.w < VIA_SMALLEST_DISC)
        disc = via_vector_of(floorf(disc.x) + 0.5F, floorf(disc.y) + 0.5F, disc.z, 0.25F);
    return via_set_up_band(target, disc, disc, capsule);
}

/* Turns the cell (*x, *y) into its sample. */
VIA_ELEMENT bool via_capsule_covers(const via_target *target, const via_capsule *capsule,
                                    int32_t *x, int32_t *y, float *nearness)
{
    via_vector start = capsule->start;
    via_vector change = capsule->change;
    float u = (float)*x + 0.5F - start.x;
    float axis = start.y + via_clamp(u, 0, change.x) * capsule->slope;
    float row = ceilf(via_greater(axis - capsule->reach - 0.5F, 0)) + (float)*y;
    float v = row + 0.5F - start.y;

    float share = via_clamp((u * change.x + v * change.y) * capsule->inverse_square, 0, 1);
    float radius = start.w + share * change.w;
    u -= share * change.x;
    v -= share * change.y;
    float spare = radius * radius - u * u - v * v;
    if (!(spare >= 0 && row < (float)(capsule->steep ? target->width : target->height)))
        return false;

    float bulge = sqrtf(spare) / target->focal_length;
    *nearness = start.z + share * change.z;
    *nearness = target->orthographic ? *nearness + bulge : *nearness / via_greater(1 - bulge, 0.1F);
    *y = capsule->steep ? *x : (int32_t)row;
    *x = capsule->steep ? (int32_t)row : *x;
    return true;
}

#endif
