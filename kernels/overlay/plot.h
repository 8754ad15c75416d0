/* Plots an array: finds the range of values in each column of pixels, then paints those ranges. */
#ifndef VIA_KERNELS_OVERLAY_PLOT_H
#define VIA_KERNELS_OVERLAY_PLOT_H

#include "kernels/common/kernel.h"
#include "kernels/common/scalar.h"
#include "kernels/common/span.h"
#include "kernels/overlay/canvas.h"

#include <viaduct/layers.h>

#define VIA_NAN_COVERAGE 0.45F
#define VIA_BAR_SHARE 0.7      /* of a value's width */
#define VIA_NARROWEST_SPACED 4 /* columns to a value; narrower bars have no gaps */

typedef struct via_plot_job {
    const void *values;
    uint64_t count; /* at least 1 */
    via_scalar type;
    via_plot_style style;
    via_span *spans;
    uint32_t columns;

    via_canvas canvas;
    via_area area; /* in whole pixels, and `columns` wide */
    double low;
    double high;
    uint32_t colour;
    float thickness;
} via_plot_job;

extern const via_kernel via_plot_kernel;

/* The values that fall in a column, without `end`, and the range that it covers even without them.
 */
typedef struct via_column {
    uint64_t begin;
    uint64_t end;
    via_span span;
} via_column;

VIA_ELEMENT double via_plot_value(const via_plot_job *job, uint64_t index)
{
    return via_to_double(job->type, via_load(job->type, job->values, index));
}

/* Adds the height of the line where it crosses an edge between columns. */
VIA_ELEMENT via_span via_add_crossing(const via_plot_job *job, via_span span, double place)
{
    uint64_t before = (uint64_t)place;
    uint64_t after = before + 1 < job->count ? before + 1 : before;
    double along = place - (double)before;
    double height = (1 - along) * via_plot_value(job, before) + along * via_plot_value(job, after);
    return isnan(height) ? span : via_span_add(span, height);
}

VIA_ELEMENT via_column via_line_column(const via_plot_job *job, uint32_t index)
{
    double left = (double)(job->count - 1) * index / job->columns;
    double right = (double)(job->count - 1) * (index + 1) / job->columns;
    via_column column = {(uint64_t)ceil(left), (uint64_t)right + 1, via_span_empty()};
    column.span = via_add_crossing(job, via_add_crossing(job, column.span, left), right);
    return column;
}

VIA_ELEMENT via_column via_bar_column(const via_plot_job *job, uint32_t index)
{
    via_column column = {job->count * index / job->columns, job->count * (index + 1) / job->columns,
                         via_span_empty()};
    if (job->count < job->columns) {
        double place = (double)job->count * (index + 0.5) / job->columns;
        bool in_gap = job->count * VIA_NARROWEST_SPACED <= job->columns &&
                      fabs(place - floor(place) - 0.5) > VIA_BAR_SHARE / 2;
        column.begin = (uint64_t)place;
        column.end = column.begin + !in_gap;
    }
    if (column.begin < column.end)
        column.span = via_span_add(column.span, 0);
    return column;
}

VIA_ELEMENT via_column via_plot_column(const via_plot_job *job, uint32_t index)
{
    return job->style == VIA_PLOT_BARS ? via_bar_column(job, index) : via_line_column(job, index);
}

/* Halving before subtracting keeps the widest range finite. */
VIA_ELEMENT float via_plot_row(const via_plot_job *job, double value)
{
    double down = (job->high / 2 - value / 2) / (job->high / 2 - job->low / 2);
    return job->area.top + job->area.height * (float)(down < -1 ? -1 : (down > 2 ? 2 : down));
}

VIA_ELEMENT void via_plot_paint(const via_plot_job *job, int32_t x, int32_t y)
{
    via_span span = job->spans[x - (int32_t)job->area.left];
    uint32_t *pixel = via_canvas_at(job->canvas, x, y);
    if (span.has_nan)
        *pixel = via_paint_over(*pixel, VIA_NAN_COLOUR, VIA_NAN_COVERAGE);
    if (span.low > span.high)
        return;

    float top = via_plot_row(job, span.high) - job->thickness / 2;
    float bottom = via_plot_row(job, span.low) + job->thickness / 2;
    float coverage = via_lesser(bottom, (float)y + 1) - via_greater(top, (float)y);
    if (coverage > 0)
        *pixel = via_paint_over(*pixel, job->colour, coverage);
}

#endif
