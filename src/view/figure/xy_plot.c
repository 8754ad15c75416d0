#include "view/figure/xy_plot.h"

#include "base/descriptor.h"
#include "base/text.h"
#include "view/layers/layer.h"
#include "view/scene/array.h"
#include "view/scene/bulk.h"

#include <float.h>
#include <inttypes.h>

/* Times the text's size. */
#define LINE_WIDTH 0.14F
#define DOT_WIDTH 0.45F
#define KEY_HEIGHT 1.6F
#define KEY_SAMPLE 1.8F
#define KEY_GAP 0.5F
#define KEY_SPACING 1.4F

#define TALLEST_KEY 0.45F /* of the area */
#define WIDEST_LINE 256
#define MARGIN 0.04 /* of the range, at each end */
#define FIRST_COLOUR_ON_DARK VIA_COLOUR(96, 180, 255, 255)

static via_status read_column(const via_array_desc *array, const char *axis, const char *name,
                              via_grid *column)
{
    char shape[VIA_SHAPE_TEXT_SIZE];
    VIA_TRY(via_array_read(array, column));
    if (column->dimensions > 2 || (column->dimensions == 2 && column->shape[1] != 1))
        return VIA_FAIL(VIA_ERROR_INVALID_ARGUMENT,
                        "%s of the series '%s' has the shape %s; expected (N)", axis, name,
                        via_grid_spell_shape(column, shape));
    column->dimensions = 2;
    column->shape[1] = 1;
    return VIA_OK;
}

static via_status read_series(const via_series *theirs, via_plotted_series *series)
{
    *series = (via_plotted_series){
        .colour = theirs->colour, .style = theirs->style, .width = theirs->width};
    VIA_FORMAT(series->name, "%s", theirs->name ? theirs->name : "");
    if ((unsigned)series->style > VIA_SERIES_DOTS ||
        !(series->width >= 0 && series->width <= WIDEST_LINE))
        return VIA_FAIL(VIA_ERROR_INVALID_ARGUMENT,
                        "the series '%s' needs a known style, and a width from 0 to %d",
                        series->name, WIDEST_LINE);

    VIA_TRY(read_column(theirs->y, "y", series->name, &series->values[1]));
    if (!theirs->x)
        return VIA_OK;
    VIA_TRY(read_column(theirs->x, "x", series->name, &series->values[0]));
    if (series->values[0].shape[0] != series->values[1].shape[0])
        return VIA_FAIL(VIA_ERROR_INVALID_ARGUMENT,
                        "the series '%s' has %" PRIu64 " values of x, but %" PRIu64 " of y",
                        series->name, series->values[0].shape[0], series->values[1].shape[0]);
    return VIA_OK;
}

static via_status read_axis(via_plot_axis theirs, via_axis *axis, char label[VIA_LABEL_SIZE])
{
    *axis = (via_axis){theirs.low, theirs.high, .log = theirs.log};
    via_text_format(label, VIA_LABEL_SIZE, "%s", theirs.label ? theirs.label : "");
    if (theirs.low == 0 && theirs.high == 0)
        return VIA_OK;
    return via_layer_settle_range(theirs.log ? VIA_SCALE_LOG : VIA_SCALE_LINEAR, 1, &theirs.low,
                                  &theirs.high);
}

via_status via_xy_plot_read(const via_xy_plot_desc *desc, via_xy_plot *plot)
{
    via_xy_plot_desc ours;
    VIA_TRY(VIA_READ_DESC(via_xy_plot_desc, &ours, desc));
    if (ours.series_count > VIA_MAX_SERIES)
        return VIA_FAIL(VIA_ERROR_LIMIT, "a plot has at most %d series, not %u", VIA_MAX_SERIES,
                        ours.series_count);
    if (ours.series_count != 0)
        VIA_REQUIRE_AS(ours.series, "series");

    plot->count = ours.series_count;
    for (uint32_t i = 0; i < plot->count; i++)
        VIA_TRY(read_series(&ours.series[i], &plot->series[i]));
    VIA_TRY(read_axis(ours.x, &plot->axes[0], plot->labels[0]));
    return read_axis(ours.y, &plot->axes[1], plot->labels[1]);
}

uint32_t via_series_colour(const via_writer *writer, uint32_t index)
{
    return index == 0 && !writer->is_light ? FIRST_COLOUR_ON_DARK : via_category_colour(index);
}

static via_status measure_series(via_view *view, const via_plotted_series *series, int index,
                                 bool log, via_stream stream, via_bulk *bulk)
{
    if (series->values[index].dimensions != 0)
        return via_bulk_measure(NULL, view->bridge, &view->draw_list, &series->values[index],
                                log ? VIA_ROWS_POSITIVE : VIA_ROWS_FINITE, stream, bulk);

    uint64_t count = series->values[1].shape[0];
    uint64_t skipped = VIA_MIN(count, log ? 1U : 0U);
    *bulk = (via_bulk){.box = {{(double)skipped}, {(double)count - 1}},
                       .count = count - skipped,
                       .below = skipped};
    return VIA_OK;
}

/* Leaves room round the values, or round the only one. */
static via_axis widen(via_axis axis, bool has_margin)
{
    if (axis.start > axis.end)
        axis.start = axis.end = axis.log ? 1 : 0;
    if (!(axis.start / 2 < axis.end / 2) || (axis.log && log10(axis.start) == log10(axis.end))) {
        double margin = axis.start != 0 && isnormal(axis.start / 2) ? fabs(axis.start) / 2 : 1;
        axis.start -= axis.log ? axis.start / 2 : margin;
        axis.end += margin;
    } else if (has_margin) {
        double start = via_axis_value(axis, -MARGIN);
        axis.end = via_axis_value(axis, 1 + MARGIN);
        axis.start = start;
    }
    axis.start = fmax(axis.start, axis.log ? DBL_MIN : -DBL_MAX);
    axis.end = fmin(axis.end, DBL_MAX);
    return axis;
}

/* Adds to `hidden` the values that a logarithmic axis cannot show. */
static via_status settle_axis(via_view *view, const via_xy_plot *plot, int index, via_stream stream,
                              via_axis *axis, uint64_t *hidden)
{
    *axis = plot->axes[index];
    if (axis->start < axis->end)
        return VIA_OK;

    bool has_margin = index == 1;
    *axis = (via_axis){INFINITY, -INFINITY, axis->log, .whole = index == 0};
    for (const via_plotted_series *each = plot->series; each < plot->series + plot->count; each++) {
        via_bulk bulk;
        VIA_TRY(measure_series(view, each, index, axis->log, stream, &bulk));
        axis->start = bulk.count != 0 ? fmin(axis->start, bulk.box[0][0]) : axis->start;
        axis->end = bulk.count != 0 ? fmax(axis->end, bulk.box[1][0]) : axis->end;
        axis->whole &= each->values[0].dimensions == 0;
        has_margin |= each->style == VIA_SERIES_DOTS;
        *hidden += bulk.below;
    }
    *axis = widen(*axis, has_margin);
    return VIA_OK;
}

static via_curve_job style_series(const via_writer *writer, const via_xy_plot *plot, uint32_t index)
{
    const via_plotted_series *series = &plot->series[index];
    bool joined = series->style == VIA_SERIES_LINE;
    float usual = writer->em * (joined ? LINE_WIDTH : DOT_WIDTH);
    return (via_curve_job){
        .count = series->values[1].shape[0],
        .radius = (series->width > 0 ? series->width : usual) / 2,
        .colour = series->colour != 0 ? series->colour : via_series_colour(writer, index),
        .joined = joined,
    };
}

/* The width that an entry may take, so that the key leaves the plot most of the area. */
static float widest_entry(via_writer *writer, const via_xy_plot *plot, via_area area)
{
    float rows = fmaxf(floorf(TALLEST_KEY * area.height / (KEY_HEIGHT * writer->em)), 1);
    float total = 0;
    for (uint32_t i = 0; i < plot->count; i++)
        total += (KEY_SAMPLE + KEY_GAP + KEY_SPACING) * writer->em +
                 via_writer_measure(writer, plot->series[i].name);
    float columns = total > area.width * fmaxf(rows / 2, 1) ? ceilf((float)plot->count / rows) : 1;
    return floorf((area.width - (columns - 1) * KEY_SPACING * writer->em) / columns);
}

/* The series' names, in rows above the frame, where they cover nothing. Returns their height. */
static float add_key(via_writer *writer, const via_xy_plot *plot, via_area area, const char *note)
{
    float em = writer->em;
    float widest = widest_entry(writer, plot, area);
    float x = area.width;
    float y = area.top - KEY_HEIGHT * em / 2;
    for (uint32_t i = 0; i <= plot->count; i++) {
        const char *name = i < plot->count ? plot->series[i].name : note;
        float sample = i < plot->count ? (KEY_SAMPLE + KEY_GAP) * em : 0;
        float limit = i < plot->count ? widest : area.width;
        float width = fminf(sample + via_writer_measure(writer, name), limit);
        if (name[0] == '\0')
            continue;
        if (x + width > area.width) {
            x = 0;
            y += KEY_HEIGHT * em;
        }

        if (i < plot->count) {
            via_curve_job looks = style_series(writer, plot, i);
            float middle = area.left + x + KEY_SAMPLE * em / 2;
            float row = floorf(y) + 0.5F;
            float half = looks.joined ? KEY_SAMPLE * em / 2 : 0;
            via_line_desc line =
                VIA_DESC(via_line_desc, .from = {middle - half, row}, .to = {middle + half, row},
                         .colour = looks.colour, .width = fminf(2 * looks.radius, em));
            writer->status =
                VIA_FIRST_FAILURE(writer->status, via_view_add_line(writer->view, &line));
        }
        via_write_text(writer, area.left + x + sample, y,
                       (via_text_style){.length = fmaxf(limit - sample, 1)}, name);
        x += width + KEY_SPACING * em;
    }
    return y + KEY_HEIGHT * em / 2 - area.top;
}

static via_curve_axis place_values(const via_grid *values, via_axis axis, float pixels)
{
    via_colour_scale scale = axis.log ? VIA_SCALE_LOG : VIA_SCALE_LINEAR;
    double start = via_along_scale(scale, axis.start) / 2;
    return (via_curve_axis){values->memory, values->strides[0],
                            start,          pixels / (via_along_scale(scale, axis.end) / 2 - start),
                            values->type,   scale};
}

static via_status add_series(const via_writer *writer, const via_xy_plot *plot, uint32_t index,
                             const via_flat_axes *axes)
{
    const via_plotted_series *series = &plot->series[index];
    via_curve_job job = style_series(writer, plot, index);
    job.axes[0] = place_values(&series->values[0], axes->x, axes->area.width);
    job.axes[1] = place_values(&series->values[1], axes->y, axes->area.height);
    job.mask = (via_canvas){NULL, (int32_t)axes->area.width, (int32_t)axes->area.height};
    job.left = (int32_t)axes->area.left;
    job.top = (int32_t)axes->area.top;
    return via_draw_list_add_array(&writer->view->draw_list,
                                   (via_array_layer){.kind = VIA_LAYER_CURVE, .curve = job});
}

via_status via_xy_plot_add(via_writer *writer, const via_xy_plot *plot, via_area area,
                           via_stream stream, via_flat_axes *axes)
{
    via_flat_axes drawn = {.labels = {plot->labels[0], plot->labels[1]}};
    via_axis upwards;
    uint64_t hidden = 0;
    VIA_TRY(settle_axis(writer->view, plot, 0, stream, &drawn.x, &hidden));
    VIA_TRY(settle_axis(writer->view, plot, 1, stream, &upwards, &hidden));
    drawn.y = (via_axis){upwards.end, upwards.start, .log = upwards.log};

    char note[VIA_LABEL_SIZE] = "";
    if (hidden != 0)
        VIA_FORMAT(note, "(%" PRIu64 " value%s \u2264 0 not shown)", hidden,
                   hidden == 1 ? "" : "s");
    via_insets insets = via_flat_axes_insets(writer, drawn.labels);
    via_area above =
        via_area_inset(area, (via_insets){insets.left, insets.top / 2, insets.right, 0});
    insets.top += add_key(writer, plot, above, note);
    drawn.area = via_area_inset(area, insets);

    via_flat_axes_add_grid(writer, &drawn);
    for (uint32_t i = 0; i < plot->count; i++)
        VIA_TRY(add_series(writer, plot, i, &drawn));
    via_flat_axes_add(writer, &drawn);
    *axes = (via_flat_axes){drawn.area, drawn.x, drawn.y, {NULL}};
    return VIA_OK;
}

via_status via_view_add_xy_plot(via_view *view, const via_xy_plot_desc *desc)
{
    via_xy_plot_desc ours;
    via_xy_plot plot;
    via_writer out;
    VIA_TRY(via_view_check(view));
    VIA_TRY(VIA_READ_DESC(via_xy_plot_desc, &ours, desc));
    VIA_TRY(via_writer_begin(view, ours.text_size, &out));
    VIA_TRY(via_layer_check_area(ours.area));
    VIA_TRY(via_xy_plot_read(desc, &plot));
    if (fmaxf(ours.area.width, ours.area.height) > VIA_VIEW_MAX_SIZE)
        return VIA_FAIL(VIA_ERROR_LIMIT, "an x-y plot is at most %d pixels each way",
                        VIA_VIEW_MAX_SIZE);

    via_flat_axes axes;
    via_status status = via_xy_plot_add(&out, &plot, ours.area, ours.stream, &axes);
    out.status = status == VIA_OK ? out.status : status;
    return via_writer_end(&out);
}
