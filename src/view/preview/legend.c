#include "view/preview/legend.h"

#include "base/common.h"
#include "base/digits.h"
#include "base/text.h"
#include "kernels/overlay/canvas.h"

#define WIDTH 104
#define MARGIN 14
#define BAR_WIDTH 12
#define GAP 6
#define TEXT_SIZE 12
#define CAPTION_SIZE 14
#define SHADES 64
#define LABELS 3
#define TEXT_COLOUR VIA_COLOUR(215, 220, 235, 255)

float via_legend_width(const via_view *view)
{
    return roundf(WIDTH * via_view_get_info(view)->scale);
}

static via_status add_box(via_view *view, via_area area, uint32_t colour)
{
    return via_view_add_box(view, &VIA_DESC(via_box_desc, .area = area, .colour = colour));
}

/* A long label shrinks to fit the strip. */
static via_status add_label(via_view *view, via_area bar, float y, const char *text)
{
    const via_view_info *info = via_view_get_info(view);
    via_text_desc label =
        VIA_DESC(via_text_desc, .text = text, .x = bar.left + bar.width + GAP * info->scale, .y = y,
                 .size = TEXT_SIZE * info->scale, .colour = TEXT_COLOUR);
    float width = 0;
    VIA_TRY(via_view_measure_text(view, &label, &width));
    label.size = floorf(label.size * fminf(((float)info->next_width - label.x) / width, 1));
    return via_view_add_text(view, &label);
}

static via_status add_labels(via_view *view, via_area bar, via_range range)
{
    double largest = fmax(fabs(range.low), fabs(range.high));
    int digits = via_digits_for_range(range.low, range.high);
    for (int i = 0; i < LABELS; i++) {
        char text[32];
        double along = (double)i / (LABELS - 1);
        double value = (1 - along) * range.high + along * range.low;
        VIA_FORMAT(text, "%.*g", digits, fabs(value) < largest * pow(10, -digits) ? 0 : value);
        VIA_TRY(add_label(view, bar, bar.top + (float)along * bar.height, text));
    }
    return VIA_OK;
}

via_status via_legend_add(via_view *view, via_colour_map map, via_range range)
{
    const via_view_info *info = via_view_get_info(view);
    float margin = roundf(MARGIN * info->scale);
    float side = roundf(BAR_WIDTH * info->scale);
    via_area strip = {(float)info->next_width - via_legend_width(view), 0, via_legend_width(view),
                      (float)info->next_height};
    via_area bar = {strip.left + margin, margin, side,
                    strip.height - 2 * margin - (range.has_nan ? side + margin : 0)};
    VIA_TRY(add_box(view, strip, VIA_BACKGROUND));

    for (int shade = 0; shade < SHADES; shade++) {
        float top = roundf(bar.height * (float)shade / SHADES);
        float bottom = roundf(bar.height * (float)(shade + 1) / SHADES);
        VIA_TRY(add_box(view, (via_area){bar.left, bar.top + top, side, bottom - top},
                        via_colour_map_sample(map, 1 - (float)shade / (SHADES - 1))));
    }
    VIA_TRY(add_labels(view, bar, range));
    if (!range.has_nan)
        return VIA_OK;

    via_area swatch = {bar.left, strip.height - margin - side, side, side};
    VIA_TRY(add_box(view, swatch, VIA_NAN_COLOUR));
    return add_label(view, bar, swatch.top + side / 2, "NaN");
}

via_status via_caption_add(via_view *view, const char *caption, float top)
{
    float scale = via_view_get_info(view)->scale;
    float height = roundf(VIA_CAPTION_HEIGHT * scale);
    via_text_desc text =
        VIA_DESC(via_text_desc, .text = caption, .x = height / 3, .y = top + height / 2,
                 .size = CAPTION_SIZE * scale, .colour = TEXT_COLOUR);
    float width = 0;
    VIA_TRY(via_view_measure_text(view, &text, &width));
    VIA_TRY(add_box(view, (via_area){0, top, width + 2 * text.x, height}, VIA_CAPTION_PANEL));
    return via_view_add_text(view, &text);
}
