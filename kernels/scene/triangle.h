/* Which samples a triangle covers, and how near it is there.
 *
 * As in Vulkan, vertices snap to 1/256 of a sample and edges follow the top-left rule. An edge's
 * function is in integers and depends on its two ends alone, so triangles that share it leave no
 * gap. An end behind the near plane or far off the picture stays in homogeneous coordinates, which
 * needs no clipping: samples in front of the near plane are dropped one by one. */
#ifndef VIA_KERNELS_SCENE_TRIANGLE_H
#define VIA_KERNELS_SCENE_TRIANGLE_H

#include "kernels/scene/geometry.h"

#define VIA_SUBSAMPLE_BITS 8
#define VIA_SUBSAMPLES (1 << VIA_SUBSAMPLE_BITS)

/* Inside where a x + b y + c is not negative, with x and y in subsamples. */
typedef struct via_edge {
    int32_t a;
    int32_t b;
    int64_t c;
} via_edge;

typedef struct via_triangle {
    via_bounds bounds;
    via_edge edges[3];
    float nearness; /* at `anchor` */
    float anchor[2];
    float slopes[2];
    float least; /* of its nearness, which a sliver's slopes can overshoot */
    float greatest;
} via_triangle;

VIA_ELEMENT int32_t via_snap(float coordinate)
{
    return (int32_t)rintf(coordinate * VIA_SUBSAMPLES);
}

VIA_ELEMENT bool via_can_snap(const via_target *target, via_vector point, via_vector screen)
{
    return point.z > target->nearest && fabsf(screen.x) < VIA_GUARD_BAND &&
           fabsf(screen.y) < VIA_GUARD_BAND;
}

/* Turns the edge so that the inside is positive, and gives the samples on it to one side. */
VIA_ELEMENT via_edge via_orient_edge(int32_t a, int32_t b, int64_t c, bool reversed)
{
    via_edge edge = {reversed ? -a : a, reversed ? -b : b, reversed ? -c : c};
    edge.c -= !(edge.a > 0 || (edge.a == 0 && edge.b > 0));
    return edge;
}

VIA_ELEMENT via_edge via_edge_between(int32_t x0, int32_t y0, int32_t x1, int32_t y1, bool reversed)
{
    return via_orient_edge(y0 - y1, x1 - x0, (int64_t)x0 * y1 - (int64_t)x1 * y0, reversed);
}

/* The first sample whose centre is not before a snapped coordinate. */
VIA_ELEMENT int32_t via_sample_from(int32_t snapped)
{
    return via_most(snapped + VIA_SUBSAMPLES / 2 - 1, 0) >> VIA_SUBSAMPLE_BITS;
}

VIA_ELEMENT bool via_set_up_snapped(const via_target *target, const via_vector screen[3],
                                    via_triangle *triangle)
{
    int32_t x[3] = {via_snap(screen[0].x), via_snap(screen[1].x), via_snap(screen[2].x)};
    int32_t y[3] = {via_snap(screen[0].y), via_snap(screen[1].y), via_snap(screen[2].y)};
    via_bounds bounds = {
        via_sample_from(via_least(via_least(x[0], x[1]), x[2])),
        via_sample_from(via_least(via_least(y[0], y[1]), y[2])),
        via_least(via_sample_from(via_most(via_most(x[0], x[1]), x[2])), target->width),
        via_least(via_sample_from(via_most(via_most(y[0], y[1]), y[2])), target->height)};
    if (bounds.left >= bounds.right || bounds.top >= bounds.bottom)
        return false;
    int64_t area = (int64_t)(x[1] - x[0]) * (y[2] - y[0]) - (int64_t)(x[2] - x[0]) * (y[1] - y[0]);
    if (area == 0)
        return false;

    triangle->bounds = bounds;
    triangle->edges[0] = via_edge_between(x[0], y[0], x[1], y[1], area < 0);
    triangle->edges[1] = via_edge_between(x[1], y[1], x[2], y[2], area < 0);
    triangle->edges[2] = via_edge_between(x[2], y[2], x[0], y[0], area < 0);

    float first = (screen[1].z - screen[0].z) * (VIA_SUBSAMPLES / (float)area);
    float second = (screen[2].z - screen[0].z) * (VIA_SUBSAMPLES / (float)area);
    triangle->nearness = screen[0].z;
    triangle->anchor[0] = (float)x[0] / VIA_SUBSAMPLES;
    triangle->anchor[1] = (float)y[0] / VIA_SUBSAMPLES;
    triangle->slopes[0] = first * (float)(y[2] - y[0]) - second * (float)(y[1] - y[0]);
    triangle->slopes[1] = second * (float)(x[1] - x[0]) - first * (float)(x[2] - x[0]);
    triangle->least = via_lesser(via_lesser(screen[0].z, screen[1].z), screen[2].z);
    triangle->greatest = via_greater(via_greater(screen[0].z, screen[1].z), screen[2].z);
    return true;
}

/* x and y in samples, times z, which is the divisor. w says whether it is in front of the near
 * plane. */
VIA_ELEMENT via_vector via_homogeneous(const via_target *target, via_vector point)
{
    float divisor = target->orthographic ? 1 : point.z;
    return via_vector_of(
        via_multiply_add(point.x, target->focal_length, target->middle[0] * divisor),
        via_multiply_add(point.y, target->focal_length, target->middle[1] * divisor), divisor,
        point.z > target->nearest ? 1.0F : 0.0F);
}

VIA_ELEMENT bool via_is_out_of_view(const via_target *target, const via_vector points[3])
{
    unsigned outside = ~0U; /* a bit for each plane that all of them lie beyond */
    VIA_UNROLLED
    for (int corner = 0; corner < 3; corner++) {
        via_vector h = via_homogeneous(target, points[corner]);
        outside &= (h.w == 0 ? 1U : 0) | (h.x < 0 ? 2U : 0) | (h.y < 0 ? 4U : 0) |
                   (h.x > (float)target->width * h.z ? 8U : 0) |
                   (h.y > (float)target->height * h.z ? 16U : 0);
    }
    return outside != 0;
}

/* A product of two floats is exact in a double, so swapping `a` and `b` only changes the sign. */
VIA_ELEMENT void via_cross_exactly(via_vector a, via_vector b, double product[3])
{
    product[0] = (double)a.y * b.z - (double)a.z * b.y;
    product[1] = (double)a.z * b.x - (double)a.x * b.z;
    product[2] = (double)a.x * b.y - (double)a.y * b.x;
}

/* The longest of the three is multiplied last. Otherwise the terms of a very distant vertex would
 * cancel, and leave only rounding. */
VIA_ELEMENT double via_determinant(const via_vector rows[3])
{
    float sizes[3];
    for (int row = 0; row < 3; row++)
        sizes[row] = fabsf(rows[row].x) + fabsf(rows[row].y) + fabsf(rows[row].z);
    int longest = sizes[1] > sizes[0];
    longest = sizes[2] > sizes[longest] ? 2 : longest;

    double minors[3];
    via_cross_exactly(rows[(longest + 1) % 3], rows[(longest + 2) % 3], minors);
    return minors[0] * rows[longest].x + minors[1] * rows[longest].y + minors[2] * rows[longest].z;
}

/* Scaling by a power of two keeps an edge between two snapped ends as via_edge_between has it. */
VIA_ELEMENT via_edge via_homogeneous_edge(via_vector from, via_vector to, bool reversed)
{
    const double furthest = 0x1p60;
    double line[3];
    int exponent = 0;
    via_cross_exactly(from, to, line);
    (void)frexp(fmax(fabs(line[0]), fabs(line[1])), &exponent);

    double scale = ldexp(1.0, 30 - exponent);
    double c = line[0] == 0 && line[1] == 0 ? copysign(furthest, line[2]) : line[2] * scale;
    return via_orient_edge((int32_t)(line[0] * scale), (int32_t)(line[1] * scale),
                           (int64_t)fmax(fmin(c, furthest), -furthest), reversed);
}

VIA_ELEMENT bool via_set_up_plane(const via_target *target, const via_vector points[3],
                                  via_triangle *triangle)
{
    double normal[3] = {0, 0, 0};
    double part[3];
    for (int corner = 0; corner < 3; corner++) {
        via_cross_exactly(points[corner], points[(corner + 1) % 3], part);
        for (int axis = 0; axis < 3; axis++)
            normal[axis] += part[axis];
    }

    double offset = via_determinant(points);
    double divisor = target->orthographic ? normal[2] : offset;
    triangle->nearness = (float)((target->orthographic ? -offset : normal[2]) / divisor);
    for (int axis = 0; axis < 2; axis++) {
        triangle->anchor[axis] = target->middle[axis];
        triangle->slopes[axis] = (float)(normal[axis] / divisor / target->focal_length);
    }
    float furthest = via_greater(via_greater(points[0].z, points[1].z), points[2].z);
    triangle->least = via_nearness(target, furthest);
    triangle->greatest = INFINITY;
    return via_is_finite(
        via_vector_of(triangle->slopes[0], triangle->slopes[1], triangle->nearness, 0));
}

/* Its bounds are empty if it covers nothing. */
VIA_OUT_OF_LINE via_triangle via_set_up_homogeneous(const via_target *target, via_vector a,
                                                    via_vector b, via_vector c)
{
    via_triangle triangle;
    memset(&triangle, 0, sizeof triangle);
    via_vector points[3] = {a, b, c};
    via_vector ends[3];
    bool finite = true;
    for (int corner = 0; corner < 3; corner++) {
        via_vector screen = via_to_screen(target, points[corner]);
        via_vector h = via_homogeneous(target, points[corner]);
        ends[corner] =
            via_can_snap(target, points[corner], screen)
                ? via_vector_of((float)via_snap(screen.x), (float)via_snap(screen.y), 1, 0)
                : via_vector_of(h.x * VIA_SUBSAMPLES, h.y * VIA_SUBSAMPLES, h.z, 0);
        finite &= via_is_finite(ends[corner]);
    }

    double volume = via_determinant(ends);
    if (!finite || volume == 0 || !via_set_up_plane(target, points, &triangle))
        return triangle;

    for (int corner = 0; corner < 3; corner++)
        triangle.edges[corner] =
            via_homogeneous_edge(ends[corner], ends[(corner + 1) % 3], volume < 0);
    triangle.bounds.right = target->width;
    triangle.bounds.bottom = target->height;
    return triangle;
}

/* False if it covers no sample for certain. The points are finite. */
VIA_ELEMENT bool via_set_up_triangle(const via_target *target, const via_vector points[3],
                                     via_triangle *triangle)
{
    via_vector screen[3];
    bool snaps = true;
    VIA_UNROLLED
    for (int corner = 0; corner < 3; corner++) {
        screen[corner] = via_to_screen(target, points[corner]);
        snaps &= via_can_snap(target, points[corner], screen[corner]);
    }
    if (snaps)
        return via_set_up_snapped(target, screen, triangle);
    if (via_is_out_of_view(target, points))
        return false;

    *triangle = via_set_up_homogeneous(target, points[0], points[1], points[2]);
    return triangle->bounds.right != 0;
}

VIA_ELEMENT int64_t via_edge_at(via_edge edge, int32_t x, int32_t y)
{
    return (int64_t)edge.a * (x * VIA_SUBSAMPLES + VIA_SUBSAMPLES / 2) +
           (int64_t)edge.b * (y * VIA_SUBSAMPLES + VIA_SUBSAMPLES / 2) + edge.c;
}

/* True only if it covers none of these samples. */
VIA_ELEMENT bool via_triangle_misses(const via_triangle *triangle, via_bounds tile)
{
    bool misses = false;
    VIA_UNROLLED
    for (int side = 0; side < 3; side++) {
        via_edge edge = triangle->edges[side];
        misses |= via_edge_at(edge, edge.a > 0 ? tile.right - 1 : tile.left,
                              edge.b > 0 ? tile.bottom - 1 : tile.top) < 0;
    }
    return misses;
}

VIA_ELEMENT bool via_triangle_covers(const via_target *target, const via_triangle *triangle,
                                     int32_t x, int32_t y, float *nearness)
{
    if ((via_edge_at(triangle->edges[0], x, y) | via_edge_at(triangle->edges[1], x, y) |
         via_edge_at(triangle->edges[2], x, y)) < 0)
        return false;

    *nearness = via_clamp(triangle->nearness +
                              triangle->slopes[0] * ((float)x + 0.5F - triangle->anchor[0]) +
                              triangle->slopes[1] * ((float)y + 0.5F - triangle->anchor[1]),
                          triangle->least, triangle->greatest);
    return *nearness <= via_nearness(target, target->nearest);
}

#endif
