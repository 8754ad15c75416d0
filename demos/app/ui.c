#include "demos/app/ui.h"

#include "base/common.h"
#include "base/text.h"

#include <inttypes.h>
#include <math.h>
#include <stdarg.h>
#include <stdio.h>

#define SMALLEST_TEXT 7 /* pixels; smaller is left out */

static pen pen_scaled(via_view *view, float scale)
{
    const via_view_info *info = via_view_get_info(view);
    return (pen){view, scale, (float)info->next_width / scale, (float)info->next_height / scale,
                 VIA_OK};
}

pen pen_fitted(via_view *view, float width, float height)
{
    const via_view_info *info = via_view_get_info(view);
    return pen_scaled(view,
                      fminf((float)info->next_width / width, (float)info->next_height / height));
}

pen pen_natural(via_view *view)
{
    return pen_scaled(view, via_view_get_info(view)->scale);
}

via_area pen_pixels(const pen *pen, via_area area)
{
    return (via_area){area.left * pen->scale, area.top * pen->scale,
                      fmaxf(area.width, 0) * pen->scale, fmaxf(area.height, 0) * pen->scale};
}

void pen_box(pen *pen, via_area area, uint32_t colour, float corner_radius)
{
    via_box_desc box = VIA_DESC(via_box_desc, .area = pen_pixels(pen, area), .colour = colour,
                                .corner_radius = corner_radius * pen->scale);
    if (pen->status == VIA_OK)
        pen->status = via_view_add_box(pen->view, &box);
}

void pen_line(pen *pen, float x, float y, float to_x, float to_y, uint32_t colour, float width)
{
    float scale = pen->scale;
    via_line_desc line =
        VIA_DESC(via_line_desc, .from = {x * scale, y * scale}, .to = {to_x * scale, to_y * scale},
                 .colour = colour, .width = width * scale);
    if (pen->status == VIA_OK)
        pen->status = via_view_add_line(pen->view, &line);
}

void pen_text(pen *pen, float x, float y, lettering style, const char *format, ...)
{
    char line[VIA_MESSAGE_SIZE];
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(line, sizeof line, format, arguments);
    va_end(arguments);

    via_text_desc text =
        VIA_DESC(via_text_desc, .text = line, .x = x * pen->scale, .y = y * pen->scale,
                 .colour = style.colour, .align = style.align,
                 .size = fminf(roundf(style.size * pen->scale), VIA_MAX_TEXT_SIZE));
    float width = 0;
    if (pen->status == VIA_OK && style.room > 0)
        pen->status = via_view_measure_text(pen->view, &text, &width);
    if (width > style.room * pen->scale)
        text.size = floorf(text.size * style.room * pen->scale / width);
    if (pen->status == VIA_OK && text.size >= SMALLEST_TEXT)
        pen->status = via_view_add_text(pen->view, &text);
}

void pen_plot(pen *pen, via_plot_desc plot)
{
    plot.area = pen_pixels(pen, plot.area);
    if (pen->status == VIA_OK)
        pen->status = via_view_add_plot(pen->view, &plot);
}

count_text pen_count(uint64_t count)
{
    uint64_t unit = 1;
    while (count / unit >= 1000)
        unit *= 1000;

    count_text result;
    VIA_FORMAT(result.text, "%" PRIu64, count / unit);
    while ((unit /= 1000) != 0)
        VIA_APPEND(result.text, ",%03" PRIu64, count / unit % 1000);
    return result;
}
