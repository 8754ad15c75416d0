/* What a sample of the visibility buffer shows: from its key, back to the item's arrays. */
#ifndef VIA_KERNELS_SCENE_SURFACE_H
#define VIA_KERNELS_SCENE_SURFACE_H

#include "kernels/scene/arrow.h"
#include "kernels/scene/lighting.h"
#include "kernels/scene/translucent.h"

typedef struct via_surface {
    const via_drawn_item *item;
    uint32_t primitive;
    uint32_t vertices[3];
    float weights[3];  /* of the vertices; they sum to 1 */
    via_vector point;  /* in the camera's space */
    via_vector normal; /* of any length, on the side that the camera sees */
    float roundness;   /* from 0, for what is too thin to be lit, to 1 */
} via_surface;

VIA_ELEMENT const via_drawn_item *via_item_with(via_item_table table, uint32_t id)
{
    uint32_t low = 0;
    for (uint32_t high = table.opaque; high - low > 1;) {
        uint32_t middle = (low + high) / 2;
        if (table.items[middle].first_id <= id)
            low = middle;
        else
            high = middle;
    }
    return &table.items[low];
}

VIA_ELEMENT float via_roundness(const via_target *target, const via_drawn_item *item, float radius,
                                float depth)
{
    radius *= item->flags & VIA_ITEM_WORLD_RADIUS ? via_scale_at(target, depth) : 1;
    return via_clamp(radius - 1, 0, 1);
}

/* Each weight is clamped, because snapping can put a sample just outside its triangle. */
VIA_ELEMENT void via_find_on_triangle(const via_target *target, const via_vector points[3],
                                      via_surface *surface)
{
    const via_drawn_item *item = surface->item;
    via_vector face = via_cross(via_offset(points[1], points[0]), via_offset(points[2], points[0]));
    face = via_unit(face);
    surface->normal = via_face_camera(target, surface->point, face);

    float sum = 0;
    VIA_UNROLLED
    for (int corner = 0; corner < 3; corner++) {
        via_vector next = points[(corner + 1) % 3];
        via_vector part =
            via_cross(via_offset(points[(corner + 2) % 3], next), via_offset(surface->point, next));
        sum += surface->weights[corner] = via_greater(via_dot(part, face), 1e-30F);
    }

    via_vector smooth = via_vector_of(0, 0, 0, 0);
    VIA_UNROLLED
    for (int corner = 0; corner < 3; corner++) {
        surface->weights[corner] /= sum;
        if (item->vectors.memory)
            smooth = via_add_scaled(
                smooth, surface->weights[corner],
                via_unit(via_read_vector(&item->vectors, surface->vertices[corner])));
    }
    if (item->vectors.memory) {
        smooth = via_affine_apply(&item->normal_to_camera, smooth);
        surface->normal = via_scaled(smooth, via_dot(smooth, surface->normal) < 0 ? -1.0F : 1.0F);
    }
}

/* It is measured from the closer end, as the other may be very distant. A polyline is lit as a
 * cylinder beyond each segment's ends too, or its joints would show. */
VIA_ELEMENT void via_find_on_segment(const via_vector points[3], via_surface *surface)
{
    via_vector first = via_offset(surface->point, points[0]);
    via_vector second = via_offset(surface->point, points[1]);
    bool reversed = via_square(second) < via_square(first);
    via_vector offset = reversed ? second : first;
    via_vector along = via_scaled(via_offset(points[1], points[0]), reversed ? -1.0F : 1.0F);
    via_vector direction = via_unit(along);
    float length = via_dot(along, direction);
    float place = via_dot(offset, direction);
    float share = via_clamp(place / length, 0, 1);
    surface->weights[0] = reversed ? share : 1 - share;
    surface->weights[1] = 1 - surface->weights[0];

    bool joined = surface->item->kind == VIA_ITEM_POLYLINES && length > 0;
    surface->normal = via_add_scaled(offset, joined ? -place : -share * length, direction);
}

/* The gradient, by central differences. Beside a voxel that is not finite they shrink, until they
 * stay within the cell. */
VIA_ELEMENT via_vector via_volume_normal(const via_drawn_item *item, via_vector voxel)
{
    via_vector gradient = via_vector_of(NAN, 0, 0, 0);
    for (int attempt = 0; attempt < 2 && !via_is_finite(gradient); attempt++) {
        float reach = attempt == 0 ? 0.75F : 0.02F;
        float slopes[3];
        VIA_UNROLLED
        for (int axis = 0; axis < 3; axis++) {
            via_vector step =
                via_vector_of(axis == 0 ? 1.0F : 0, axis == 1 ? 1.0F : 0, axis == 2 ? 1.0F : 0, 0);
            float place = via_component(voxel, axis);
            float span = via_lesser(place + reach, (float)(item->shape[axis] - 1)) -
                         via_greater(place - reach, 0);
            slopes[axis] =
                (via_sample_volume(item, &item->positions, via_add_scaled(voxel, reach, step)) -
                 via_sample_volume(item, &item->positions, via_add_scaled(voxel, -reach, step))) /
                span;
        }
        gradient = via_vector_of(slopes[0], slopes[1], slopes[2], 0);
    }
    return via_affine_apply(&item->normal_to_camera, via_unit(gradient));
}

/* The indices are checked again, since the program may have changed them under the frame. */
VIA_ELEMENT void via_find_on_primitive(const via_target *target, int corners, via_surface *surface)
{
    const via_drawn_item *item = surface->item;
    via_vector points[3];
    if (!via_find_vertices(item, corners, surface->primitive, surface->vertices)) {
        surface->vertices[0] = surface->vertices[1] = surface->vertices[2] = 0;
        return;
    }
    (void)via_place_vertices(item, corners, surface->vertices, points);
    if (corners == 3) {
        via_find_on_triangle(target, points, surface);
        return;
    }

    via_arrow arrow;
    surface->roundness =
        via_roundness(target, item, via_read_radius(item, surface->vertices[0]), surface->point.z);
    if (corners == 2)
        via_find_on_segment(points, surface);
    else if (item->kind == VIA_ITEM_POINTS)
        surface->normal = via_offset(surface->point, points[0]);
    else if (via_place_arrow(target, item, surface->primitive, points[0], &arrow))
        surface->normal = via_arrow_normal(arrow, surface->point);
}

/* `key` is an item's. */
VIA_ELEMENT via_surface via_find_surface_at(const via_target *target, via_item_table table,
                                            uint64_t key, int32_t x, int32_t y)
{
    const via_drawn_item *item = via_item_with(table, (uint32_t)key);
    via_surface surface = {
        item,
        (uint32_t)key - item->first_id,
        {0, 0, 0},
        {1, 0, 0},
        via_from_screen(target, (float)x + 0.5F, (float)y + 0.5F, via_key_depth(target, key)),
        via_vector_of(0, 0, -1, 0),
        1};
    if (item->kind == VIA_ITEM_MESH)
        via_find_on_primitive(target, 3, &surface);
    else if (via_corners_of(item->kind) == 2)
        via_find_on_primitive(target, 2, &surface);
    else if (item->kind != VIA_ITEM_VOLUME)
        via_find_on_primitive(target, 1, &surface);
    else if (item->volume_style == VIA_VOLUME_SURFACE)
        surface.normal = via_face_camera(
            target, surface.point, via_volume_normal(item, via_to_voxels(item, surface.point)));
    return surface;
}

VIA_ELEMENT uint32_t via_nearest_vertex(const via_surface *surface)
{
    const float *weights = surface->weights;
    if (weights[0] >= weights[1] && weights[0] >= weights[2])
        return surface->vertices[0];
    return weights[1] >= weights[2] ? surface->vertices[1] : surface->vertices[2];
}

/* One column of the item's `colours`, interpolated. */
VIA_ELEMENT double via_surface_column(const via_surface *surface, uint32_t column)
{
    const via_drawn_item *item = surface->item;
    double nearest = via_read_cell(
        &item->colours, via_colour_row(item, surface->primitive, via_nearest_vertex(surface)),
        column);
    if (item->scale == VIA_SCALE_CATEGORY || (item->flags & VIA_ITEM_PER_PRIMITIVE) ||
        via_corners_of(item->kind) == 1 || isinf(nearest))
        return nearest;

    double change = 0;
    VIA_UNROLLED
    for (int corner = 0; corner < 3; corner++) {
        if (surface->weights[corner] > 0)
            change += surface->weights[corner] *
                      (via_read_cell(&item->colours, surface->vertices[corner], column) - nearest);
    }
    return nearest + change;
}

VIA_ELEMENT double via_volume_value(const via_drawn_item *item, via_vector voxel)
{
    const via_drawn_array *array = item->colours.memory ? &item->colours : &item->positions;
    if (item->scale != VIA_SCALE_CATEGORY)
        return via_sample_volume(item, array, voxel);

    via_field field = via_field_of(item, array);
    via_cell cell = via_nearest_voxel(&field, voxel);
    return via_read_any(array->type,
                        via_voxel_at(&field, cell.corner[0], cell.corner[1], cell.corner[2]));
}

/* NaN if the item has no values. */
VIA_ELEMENT double via_surface_value(const via_surface *surface)
{
    const via_drawn_item *item = surface->item;
    if (item->kind == VIA_ITEM_VOLUME)
        return via_volume_value(item, via_to_voxels(item, surface->point));
    return item->palette ? via_surface_column(surface, 0) : (double)NAN;
}

/* Before it is lit. */
VIA_ELEMENT via_vector via_surface_colour(const via_surface *surface)
{
    const via_drawn_item *item = surface->item;
    if (item->palette)
        return via_unpack_colour(via_colour_of_value(item, via_surface_value(surface)));
    if (!item->colours.memory)
        return via_unpack_colour(item->colour);

    float unit = via_scalar_is_float(item->colours.type) ? 1 : 1.0F / 255;
    via_vector colour = via_vector_of(unit * (float)via_surface_column(surface, 0),
                                      unit * (float)via_surface_column(surface, 1),
                                      unit * (float)via_surface_column(surface, 2), 1);
    if (!via_is_finite(colour))
        return via_unpack_colour(VIA_NAN_COLOUR);
    return via_vector_of(via_clamp(colour.x, 0, 1), via_clamp(colour.y, 0, 1),
                         via_clamp(colour.z, 0, 1), 1);
}

#endif
