#include "demos/particles/legend.h"

#include "base/digits.h"

/* In points. */
#define MARGIN 12
#define PADDING 12
#define TEXT 13
#define LINE 18
#define WIDTH 232
#define CONTENT_WIDTH (WIDTH - 2 * PADDING)
#define LEFT (MARGIN + PADDING)
#define TITLE_HEIGHT 25
#define BAR_HEIGHT 12
#define BAR_AND_LABELS_HEIGHT 33
#define FOOT_HEIGHT 4
#define SWATCH 11
#define STRIPS 104

#define MOST_IN_ONE_COLUMN 10 /* categories */

static void add_swatch(ui *ui, float x, float y, float width, uint32_t colour, const char *name)
{
    ui_box(ui, (via_area){x, y + (LINE - SWATCH) / 2.0F, SWATCH, SWATCH}, colour, 2);
    ui_text(ui, x + LINE, y + LINE / 2.0F, (lettering){TEXT, COLOUR_TEXT, 0, width - LINE}, "%s",
            name);
}

static size_t category_rows(const attribute_summary *summary)
{
    size_t count = summary->category_count;
    return count > MOST_IN_ONE_COLUMN ? (count + 1) / 2 : count;
}

static void add_categories(ui *ui, const colour_scale *scale, float top)
{
    const attribute_summary *summary = scale->summary;
    size_t rows = category_rows(summary);
    float width = rows < summary->category_count ? CONTENT_WIDTH / 2.0F : CONTENT_WIDTH;
    for (size_t i = 0; i < summary->category_count; i++) {
        uint32_t colour = 0;
        colour_scale_apply(scale, &summary->categories[i].value, 1, &colour);
        add_swatch(ui, LEFT + (i < rows ? 0 : width), top + LINE * (float)(i < rows ? i : i - rows),
                   width, colour, summary->categories[i].name);
    }
    if (summary->has_more_categories)
        ui_text(ui, LEFT, top + LINE * ((float)rows + 0.5F), (lettering){TEXT, COLOUR_QUIET, 0, 0},
                "and more, in other colours");
}

static void add_bar(ui *ui, const colour_scale *scale, float top)
{
    float strip = (float)CONTENT_WIDTH / STRIPS;
    for (int i = 0; i < STRIPS; i++)
        ui_box(ui, (via_area){LEFT + strip * (float)i, top, strip + 1, BAR_HEIGHT},
               via_colour_map_sample(scale->map, (float)i / (STRIPS - 1)), 0);

    int digits = via_digits_for_range(scale->low, scale->high);
    float y = top + 2 * BAR_HEIGHT;
    float half = CONTENT_WIDTH / 2.0F - 2;
    ui_text(ui, LEFT, y, (lettering){TEXT, COLOUR_TEXT, 0, half}, "%s%.*g",
            scale->has_lower ? "\u2264 " : "", digits, scale->low);
    ui_text(ui, LEFT + CONTENT_WIDTH, y, (lettering){TEXT, COLOUR_TEXT, VIA_ALIGN_RIGHT, half},
            "%s%.*g", scale->has_higher ? "\u2265 " : "", digits, scale->high);
}

void legend_add(ui *ui, const colour_scale *scale)
{
    bool has_categories = scale->kind == SCALE_CATEGORIES;
    float body =
        has_categories
            ? LINE * (float)(category_rows(scale->summary) + scale->summary->has_more_categories)
            : BAR_AND_LABELS_HEIGHT;
    float height = TITLE_HEIGHT + body + (scale->gaps ? LINE : 0) + FOOT_HEIGHT;
    float top = ui->height - MARGIN - height;
    ui_box(ui, (via_area){MARGIN, top, WIDTH, height}, COLOUR_PANEL, 6);
    ui_text(ui, LEFT, top + 13, (lettering){TEXT, COLOUR_TEXT, 0, CONTENT_WIDTH}, "%s%s",
            scale->title, scale->kind == SCALE_LOG ? " (log scale)" : "");

    top += TITLE_HEIGHT;
    if (has_categories)
        add_categories(ui, scale, top);
    else
        add_bar(ui, scale, top);
    if (scale->gaps)
        add_swatch(ui, LEFT, top + body, CONTENT_WIDTH, COLOUR_OF_GAPS, scale->gaps);
}
