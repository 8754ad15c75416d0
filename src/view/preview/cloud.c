/* A preview's points: their frame, colours and size. */
#include "kernels/common/dispatch.h"
#include "kernels/render/scatter.h"
#include "view/preview/renderer.h"
#include "view/view.h"

#include <float.h>

#define HEIGHT_AXIS 2
#define SLACK 0.08       /* of the box's size, so that a frame lasts while its points move */
#define LEAST_FILLED 0.5 /* of the frame, below which it shrinks */
#define FLAT_MARGIN 0.97
#define COVERED_SHARE 0.3 /* of the square on the picture's height */
#define LARGEST_RADIUS 2
#define BRIGHTEST_POINT 4 /* times half of white, for a point by itself */
#define LIT_SHARE 0.6
#define PLAIN_COLOUR VIA_COLOUR(120, 190, 255, 255)

/* Without colours, points in space show their height. */
bool via_cloud_is_mapped(const via_content *content)
{
    if (content->desc.kind != VIA_CONTENT_POINTS)
        return false;
    return content->colours.dimensions != 0 ? content->colours.shape[1] == 1
                                            : content->values.shape[1] == 3;
}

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

static double half_extent(const via_preview_renderer *renderer, size_t axis)
{
    return renderer->frame[1][axis] / 2 - renderer->frame[0][axis] / 2;
}

/* With bounds, only a height that gives the points their colour matters. */
static via_status measure_axes(const via_preview_renderer *renderer, const via_content *content,
                               via_range ranges[3])
{
    bool coloured = content->colours.dimensions != 0;
    for (size_t axis = 0; axis < content->values.shape[1]; axis++) {
        via_grid column = columns_of(content->values, axis, 1);
        if (!content->desc.bounds || (axis == HEIGHT_AXIS && !coloured))
            VIA_TRY(via_renderer_measure(renderer, &column, &ranges[axis]));
    }
    return VIA_OK;
}

/* The frame stays while the points are inside it and fill enough of it, or it would tremble. */
static void follow_points(via_preview_renderer *renderer, size_t axes, const via_range ranges[3])
{
    bool inside = renderer->framed;
    bool filled = false;
    for (size_t axis = 0; axis < axes; axis++) {
        const via_range *range = &ranges[axis];
        inside &= range->low >= renderer->frame[0][axis] && range->high <= renderer->frame[1][axis];
        filled |= range->high / 2 - range->low / 2 > LEAST_FILLED * half_extent(renderer, axis);
    }

    for (size_t axis = 0; axis < 3 && !(inside && filled); axis++) {
        double slack = SLACK * (ranges[axis].high / 2 - ranges[axis].low / 2);
        renderer->frame[0][axis] = fmax(ranges[axis].low - slack, -DBL_MAX);
        renderer->frame[1][axis] = fmin(ranges[axis].high + slack, DBL_MAX);
    }
    renderer->framed = true;
}

/* The camera sees two units of height, or a ball of radius 1. The picture's middle is half a legend
 * to the right of the room for points. */
static void fit_frame(const via_preview_renderer *renderer, via_layout layout, via_scatter_job *job)
{
    double beside = (double)renderer->view->info.next_width - layout.width;
    double reach = 0;
    if (job->positions.width == 2)
        reach = fmax(half_extent(renderer, 0) * layout.height / layout.width,
                     half_extent(renderer, 1)) /
                FLAT_MARGIN;
    else
        reach = hypot(hypot(half_extent(renderer, 0), half_extent(renderer, 1)),
                      half_extent(renderer, 2)) *
                fmax(layout.height / layout.width, 1) / (1 + SLACK);

    job->scale = reach > DBL_MIN ? 1 / reach : 1;
    for (size_t axis = 0; axis < 3; axis++)
        job->centre[axis] = renderer->frame[0][axis] / 2 + renderer->frame[1][axis] / 2;
    if (job->positions.width == 2)
        job->centre[0] += beside / layout.height / job->scale;
}

static via_status choose_colours(const via_preview_renderer *renderer, const via_content *content,
                                 via_range heights, via_scatter_job *job, via_range *range)
{
    job->plain_colour = PLAIN_COLOUR;
    job->ramp = via_ramp_of(content->desc.colour_map);
    if (content->colours.dimensions != 0) {
        via_grid colours = columns_of(content->colours, 0, VIA_MIN(content->colours.shape[1], 3));
        VIA_TRY(via_renderer_find_range(renderer, content, &colours, colours.shape[1] != 1, range));
        job->colours = rows_of(colours);
    } else if (via_cloud_is_mapped(content)) {
        heights.has_nan = false; /* such a point is not drawn */
        *range = via_renderer_settle_range(content, heights, false);
        job->colours = rows_of(columns_of(content->values, HEIGHT_AXIS, 1));
    }

    job->low = range->low;
    job->high = range->high;
    return VIA_OK;
}

static via_status convert(via_preview_renderer *renderer, via_scatter_job *job)
{
    via_bridge *bridge = renderer->view->bridge;
    if (renderer->point_capacity < job->count) {
        uint64_t room =
            VIA_MAX(job->count, renderer->point_capacity + renderer->point_capacity / 2);
        VIA_TRY(via_resource_destroy(bridge, renderer->points));
        renderer->points = (via_resource){0};
        renderer->point_capacity = 0;
        VIA_TRY(via_buffer_create(bridge,
                                  &VIA_DESC(via_buffer_desc, .size = room * sizeof(via_point),
                                            .label = "a preview's points"),
                                  &renderer->points));
        renderer->point_capacity = room;
    }

    via_mapping mapped;
    VIA_TRY(via_map(bridge, &(via_access){renderer->points, VIA_DISCARD}, 1, renderer->stream,
                    &mapped));
    job->points = mapped.pointer;
    via_status status = VIA_DISPATCH(via_scatter, bridge, job, renderer->stream);
    return via_first_failure(status, via_unmap(bridge, &renderer->points, 1, renderer->stream));
}

static via_points_desc choose_looks(const via_preview_renderer *renderer,
                                    const via_content *content, float pixels)
{
    double count = (double)content->values.shape[0];
    double side = pixels * sqrt(COVERED_SHARE / count);
    uint32_t radius = content->desc.point_size != 0
                          ? content->desc.point_size / 2
                          : (uint32_t)fmin(side / 3, LARGEST_RADIUS * renderer->view->info.scale);

    double covered = 2 * (2 * radius + 1) / (double)pixels;
    return VIA_DESC(via_points_desc, .count = content->values.shape[0], .buffer = renderer->points,
                    .blend = content->desc.blend, .radius = radius, .sphere_radius = (float)covered,
                    .luminosity =
                        (float)fmin(4 * LIT_SHARE / count, BRIGHTEST_POINT * covered * covered));
}

via_status via_cloud_prepare(via_preview_renderer *renderer, const via_content *content,
                             via_layout layout, via_points_desc *points, via_range *range)
{
    via_scatter_job job = {.count = content->values.shape[0],
                           .positions = rows_of(content->values)};
    via_range axes[3] = {0};
    VIA_TRY(measure_axes(renderer, content, axes));
    VIA_TRY(choose_colours(renderer, content, axes[HEIGHT_AXIS], &job, range));
    if (job.count == 0)
        return VIA_OK;

    if (content->desc.bounds)
        memcpy(renderer->frame, content->bounds, sizeof renderer->frame);
    else
        follow_points(renderer, content->values.shape[1], axes);
    fit_frame(renderer, layout, &job);

    VIA_TRY(convert(renderer, &job));
    *points = choose_looks(renderer, content, layout.height);
    return VIA_OK;
}
