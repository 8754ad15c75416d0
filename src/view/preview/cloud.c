#include "view/preview/cloud.h"

#include "kernels/common/dispatch.h"
#include "kernels/render/scatter.h"
#include "view/preview/range.h"
#include "view/view.h"

#include <float.h>

#define HEIGHT_AXIS 2
#define SLACK 0.08       /* of the box's size, so that it lasts while its points move */
#define LEAST_FILLED 0.5 /* of the box, below which it shrinks */
#define FLAT_MARGIN 0.97
#define COVERED_SHARE 0.3 /* of the square on the picture's height */
#define LARGEST_RADIUS 2
#define BRIGHTEST_POINT 4 /* times half of white, for a point by itself */
#define LIT_SHARE 0.6
#define PLAIN_COLOUR VIA_COLOUR(120, 190, 255, 255)

static via_grid columns_of(via_grid rows, uint64_t first, uint64_t count)
{
    rows.memory += first * via_scalar_size(rows.type);
    rows.shape[1] = count;
    return rows;
}

static via_rows rows_of(via_grid grid)
{
    return (via_rows){grid.memory, (uint32_t)grid.strides[0], (uint32_t)grid.shape[1], grid.type};
}

static double half_extent(const via_cloud *cloud, size_t axis)
{
    return cloud->box[1][axis] / 2 - cloud->box[0][axis] / 2;
}

/* Given bounds need no measuring, except of the height when that colours the points. */
static via_status measure_axes(const via_cloud *cloud, const via_content *content,
                               via_range ranges[3])
{
    bool coloured = content->colours.dimensions != 0;
    for (size_t axis = 0; axis < content->values.shape[1]; axis++) {
        via_grid column = columns_of(content->values, axis, 1);
        if (!content->desc.bounds || (axis == HEIGHT_AXIS && !coloured))
            VIA_TRY(via_draw_list_measure(cloud->view->bridge, &cloud->view->draw_list, &column,
                                          cloud->stream, &ranges[axis]));
    }
    return VIA_OK;
}

/* The box stays while the points are inside it and fill enough of it, or the picture would shake.
 */
static void follow_points(via_cloud *cloud, size_t axes, const via_range ranges[3])
{
    bool inside = cloud->has_box;
    bool filled = false;
    for (size_t axis = 0; axis < axes; axis++) {
        const via_range *range = &ranges[axis];
        inside &= range->low >= cloud->box[0][axis] && range->high <= cloud->box[1][axis];
        filled |= range->high / 2 - range->low / 2 > LEAST_FILLED * half_extent(cloud, axis);
    }

    for (size_t axis = 0; axis < 3 && !(inside && filled); axis++) {
        double slack = SLACK * (ranges[axis].high / 2 - ranges[axis].low / 2);
        cloud->box[0][axis] = fmax(ranges[axis].low - slack, -DBL_MAX);
        cloud->box[1][axis] = fmin(ranges[axis].high + slack, DBL_MAX);
    }
    cloud->has_box = true;
}

/* Scales the box to what the camera sees: two units of height in a plane, or a ball of radius 1 in
 * space. Points in a plane are also moved left, to the middle of the area beside the legend. */
static void fit_box(const via_cloud *cloud, via_content_area area, via_scatter_job *job)
{
    double beside = (double)cloud->view->info.next_width - area.width;
    double reach = 0;
    if (job->positions.width == 2)
        reach = fmax(half_extent(cloud, 0) * area.height / area.width, half_extent(cloud, 1)) /
                FLAT_MARGIN;
    else
        reach = hypot(hypot(half_extent(cloud, 0), half_extent(cloud, 1)), half_extent(cloud, 2)) *
                fmax(area.height / area.width, 1) / (1 + SLACK);

    job->scale = reach > DBL_MIN ? 1 / reach : 1;
    for (size_t axis = 0; axis < 3; axis++)
        job->centre[axis] = cloud->box[0][axis] / 2 + cloud->box[1][axis] / 2;
    if (job->positions.width == 2)
        job->centre[0] += beside / area.height / job->scale;
}

static via_status choose_colours(const via_cloud *cloud, const via_content *content,
                                 via_range heights, via_scatter_job *job, via_range *range)
{
    job->plain_colour = PLAIN_COLOUR;
    job->ramp = via_ramp_of(content->desc.colour_map);
    if (content->colours.dimensions != 0) {
        via_grid colours = columns_of(content->colours, 0, VIA_MIN(content->colours.shape[1], 3));
        VIA_TRY(via_range_find(cloud->view, cloud->stream, content, &colours, colours.shape[1] != 1,
                               range));
        job->colours = rows_of(colours);
    } else if (via_content_is_colour_mapped(content)) {
        heights.has_nan = false; /* such a point is not drawn */
        *range = via_range_choose(content, heights, false);
        job->colours = rows_of(columns_of(content->values, HEIGHT_AXIS, 1));
    }

    job->low = range->low;
    job->high = range->high;
    return VIA_OK;
}

static via_status convert(via_cloud *cloud, via_scatter_job *job)
{
    via_bridge *bridge = cloud->view->bridge;
    if (cloud->point_capacity < job->count) {
        uint64_t capacity = VIA_MAX(job->count, cloud->point_capacity + cloud->point_capacity / 2);
        VIA_TRY(via_resource_destroy(bridge, cloud->points));
        cloud->points = (via_resource){0};
        cloud->point_capacity = 0;
        VIA_TRY(via_buffer_create(bridge,
                                  &VIA_DESC(via_buffer_desc, .size = capacity * sizeof(via_point),
                                            .label = "a preview's points"),
                                  &cloud->points));
        cloud->point_capacity = capacity;
    }

    via_mapping mapped;
    VIA_TRY(via_map(bridge, &(via_access){cloud->points, VIA_DISCARD}, 1, cloud->stream, &mapped));
    job->points = mapped.pointer;
    via_status status = VIA_DISPATCH(via_scatter, bridge, job, cloud->stream);
    return via_first_failure(status, via_unmap(bridge, &cloud->points, 1, cloud->stream));
}

static via_points_desc choose_style(const via_cloud *cloud, const via_content *content,
                                    float pixels)
{
    double count = (double)content->values.shape[0];
    double side = pixels * sqrt(COVERED_SHARE / count);
    uint32_t radius = content->desc.point_size != 0
                          ? content->desc.point_size / 2
                          : (uint32_t)fmin(side / 3, LARGEST_RADIUS * cloud->view->info.scale);

    double covered = 2 * (2 * radius + 1) / (double)pixels;
    return VIA_DESC(via_points_desc, .count = content->values.shape[0], .buffer = cloud->points,
                    .blend = content->desc.blend, .radius = radius, .sphere_radius = (float)covered,
                    .luminosity =
                        (float)fmin(4 * LIT_SHARE / count, BRIGHTEST_POINT * covered * covered));
}

via_status via_cloud_prepare(via_cloud *cloud, const via_content *content, via_content_area area,
                             via_points_desc *points, via_range *range)
{
    via_scatter_job job = {.count = content->values.shape[0],
                           .positions = rows_of(content->values)};
    via_range axes[3] = {0};
    VIA_TRY(measure_axes(cloud, content, axes));
    VIA_TRY(choose_colours(cloud, content, axes[HEIGHT_AXIS], &job, range));
    if (job.count == 0)
        return VIA_OK;

    if (content->desc.bounds)
        memcpy(cloud->box, content->bounds, sizeof cloud->box);
    else
        follow_points(cloud, content->values.shape[1], axes);
    fit_box(cloud, area, &job);

    VIA_TRY(convert(cloud, &job));
    *points = choose_style(cloud, content, area.height);
    return VIA_OK;
}
