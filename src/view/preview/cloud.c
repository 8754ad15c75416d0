#include "view/preview/cloud.h"

#include "kernels/common/dispatch.h"
#include "kernels/render/scatter.h"
#include "view/view.h"

#define HEIGHT_AXIS 2
#define FEWEST_GLOWING 50000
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

/* The range leaves out both the strays among the heights and the points that are strays in space.
 */
static via_status measure_heights(const via_cloud *cloud, const via_content *content,
                                  const via_bulk *bulk, via_colour_range *range)
{
    via_grid heights = columns_of(content->values, HEIGHT_AXIS, 1);
    VIA_TRY(via_range_measure(cloud->view, cloud->stream, content, &heights, range));

    double low = bulk->box[0][HEIGHT_AXIS];
    double high = bulk->box[1][HEIGHT_AXIS];
    if (low <= range->high && high >= range->low) {
        range->has_lower |= range->low < low;
        range->has_higher |= range->high > high;
        range->low = fmax(range->low, low);
        range->high = fmin(range->high, high);
    }
    range->has_nan = false; /* such a point is not drawn */
    *range = via_range_choose(content, *range, false);
    return VIA_OK;
}

/* Without colours of their own, points in space take their heights, and those in a plane none. */
static via_grid colours_of(const via_content *content)
{
    if (content->colours.dimensions != 0)
        return columns_of(content->colours, 0, VIA_MIN(content->colours.shape[1], 3));
    return columns_of(content->values, HEIGHT_AXIS, via_content_is_colour_mapped(content));
}

static via_status measure(via_cloud *cloud, const via_content *content)
{
    via_view *view = cloud->view;
    via_grid colours = colours_of(content);
    bool by_height = content->colours.dimensions == 0 && colours.shape[1] != 0;
    if (!content->desc.bounds || by_height)
        VIA_TRY(via_bulk_measure(view->group, view->bridge, &view->draw_list, &content->values,
                                 VIA_ROWS_BULK, cloud->stream, &cloud->bulk));

    cloud->range = (via_colour_range){0};
    if (by_height)
        return measure_heights(cloud, content, &cloud->bulk, &cloud->range);
    return colours.shape[1] != 0 ? via_range_find(view, cloud->stream, content, &colours,
                                                  colours.shape[1] != 1, &cloud->range)
                                 : VIA_OK;
}

via_status via_cloud_measure(via_cloud *cloud, const via_content *content, via_framing *framing,
                             via_colour_range *range)
{
    bool is_new = cloud->measured != content->serial;
    VIA_TRY(via_group_any(cloud->view->group, &is_new));
    if (is_new) {
        cloud->measured = 0;
        VIA_TRY(measure(cloud, content));
        cloud->measured = content->serial;
    }

    if (content->desc.bounds)
        via_framing_set(framing, content->bounds);
    else
        via_framing_follow(framing, &cloud->bulk);
    *range = cloud->range;
    return VIA_OK;
}

static via_status convert(via_cloud *cloud, via_scatter_job *job)
{
    via_bridge *bridge = cloud->view->bridge;
    VIA_TRY(via_scratch_buffer_reserve(bridge, &cloud->points, job->count * sizeof(via_point),
                                       "a preview's points"));

    via_mapping mapped;
    VIA_TRY(via_map(bridge, &(via_access){cloud->points.resource, VIA_DISCARD}, 1, cloud->stream,
                    &mapped));
    job->points = mapped.pointer;
    via_status status = VIA_DISPATCH(via_scatter, bridge, job, cloud->stream);
    return VIA_FIRST_FAILURE(status, via_unmap(bridge, &cloud->points.resource, 1, cloud->stream));
}

/* Glow shows where many points crowd, but not on a light background, and not their colours. */
static via_blend choose_blend(const via_cloud *cloud, const via_content *content, double count)
{
    if (content->desc.blend != VIA_BLEND_DEFAULT)
        return content->desc.blend;
    bool glows = count >= FEWEST_GLOWING && content->colours.dimensions == 0 &&
                 content->desc.scale == VIA_SCALE_LINEAR &&
                 !via_colour_is_light(cloud->view->scene.style.background);
    return glows ? VIA_BLEND_GLOW : VIA_BLEND_DEPTH;
}

static via_points_desc choose_style(const via_cloud *cloud, const via_content *content,
                                    double count, float pixels)
{
    double side = pixels * sqrt(COVERED_SHARE / count);
    uint32_t radius = content->desc.point_size != 0
                          ? content->desc.point_size / 2
                          : (uint32_t)fmin(side / 3, LARGEST_RADIUS * cloud->view->info.scale);

    double covered = 2 * (2 * radius + 1) / (double)pixels;
    return VIA_DESC(via_points_desc, .count = content->values.shape[0],
                    .buffer = cloud->points.resource, .blend = choose_blend(cloud, content, count),
                    .radius = radius, .sphere_radius = (float)covered,
                    .luminosity =
                        (float)fmin(4 * LIT_SHARE / count, BRIGHTEST_POINT * covered * covered));
}

via_status via_cloud_prepare(via_cloud *cloud, const via_content *content,
                             const via_framing *framing, via_colour_range range, float height,
                             via_points_desc *points)
{
    via_colour_scale scale = content->desc.scale;
    via_scatter_job job = {
        .count = content->values.shape[0],
        .positions = rows_of(content->values),
        .colours = rows_of(colours_of(content)),
        .centre = {framing->centre[0], framing->centre[1], framing->centre[2]},
        .scale = framing->scale,
        .low = via_along_scale(scale, range.low),
        .high = via_along_scale(scale, range.high),
        .colour_scale = scale,
        .ramp = via_ramp_of(content->desc.colour_map),
        .plain_colour = via_colour_is_light(cloud->view->scene.style.background)
                            ? via_category_colour(0)
                            : PLAIN_COLOUR,
    };
    uint64_t total = job.count;
    VIA_TRY(via_group_reduce(cloud->view->group, VIA_SUM_OF_INTEGERS, &total, 1));
    if (job.count == 0)
        return VIA_OK;

    VIA_TRY(convert(cloud, &job));
    *points = choose_style(cloud, content, (double)total, height);
    return VIA_OK;
}
