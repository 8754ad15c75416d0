/* The figures, the legend and the help that lie over the particles. */
#include "base/common.h"
#include "base/digits.h"
#include "base/text.h"
#include "demos/app/ui.h"
#include "demos/particles/player.h"

/* In points. */
#define MARGIN 12
#define PADDING 12
#define LINE 19
#define TEXT 13
#define PANEL_WIDTH 232
#define LEGEND_HEIGHT 62
#define LEGEND_STRIPS 104
#define HELP_WIDTH 400
#define HELP_KEYS_WIDTH 150

#define COLOUR_PANEL VIA_COLOUR(12, 15, 26, 205)

static void add_row(ui *ui, int row, const char *name, const char *value)
{
    float y = MARGIN + PADDING + LINE * ((float)row + 0.35F);
    ui_text(ui, MARGIN + PADDING, y, (lettering){TEXT, COLOUR_QUIET, 0, 0}, "%s", name);
    ui_text(ui, MARGIN + PANEL_WIDTH - PADDING, y,
            (lettering){TEXT, COLOUR_TEXT, VIA_ALIGN_RIGHT, 0}, "%s", value);
}

static void add_time(ui *ui, int row, const char *name, double seconds)
{
    char text[32] = "\u2013";
    if (seconds > 0)
        VIA_FORMAT(text, seconds < 0.01 ? "%.3f ms" : "%.1f ms", 1e3 * seconds);
    add_row(ui, row, name, text);
}

static void add_figures(ui *ui, const player *player)
{
    const via_bridge_info *bridge = via_bridge_get_info(player->model->bridge);
    bool headless = via_view_get_info(ui->view)->headless;
    char text[64];
    ui_box(ui,
           (via_area){MARGIN, MARGIN, PANEL_WIDTH, 2 * PADDING + LINE * (headless ? 6.7F : 7.7F)},
           COLOUR_PANEL, 6);

    VIA_FORMAT(text, "%.0f fps%s", 1 / fmax(player->frame_seconds, 1e-6),
               player->app->paused ? ", paused" : "");
    add_row(ui, 0, "frame rate", player->frame_seconds > 0 ? text : "\u2013");
    add_row(ui, 1, "particles", ui_count(player->model->count).text);
    add_time(ui, 2, "step", player->step_time.seconds);
    add_time(ui, 3, "draw", player->draw_time.seconds);
    add_time(ui, 4, "hand-over", player->hand_over_seconds);
    VIA_FORMAT(text, "%s \u2192 %s", via_compute_name(bridge->compute), via_api_name(bridge->api));
    add_row(ui, 5, "path", text);
    add_row(ui, 6, "transport", via_transport_name(bridge->transport));
    if (!headless)
        add_row(ui, 7, "help", "H");
}

static void add_legend(ui *ui, const player *player)
{
    const model *model = player->model;
    via_colour_map map = (via_colour_map)(player->looks.colours - COLOURS_VIRIDIS);
    float top = ui->height - MARGIN - LEGEND_HEIGHT;
    float strip = (float)(PANEL_WIDTH - 2 * PADDING) / LEGEND_STRIPS;
    ui_box(ui, (via_area){MARGIN, top, PANEL_WIDTH, LEGEND_HEIGHT}, COLOUR_PANEL, 6);
    for (int i = 0; i < LEGEND_STRIPS; i++)
        ui_box(ui, (via_area){MARGIN + PADDING + strip * (float)i, top + 25, strip + 1, 12},
               via_colour_map_sample(map, (float)i / (LEGEND_STRIPS - 1)), 0);

    int digits = via_digits_for_range(model->low, model->high);
    ui_text(ui, MARGIN + PADDING, top + 13, (lettering){TEXT, COLOUR_QUIET, 0, 0}, "%s",
            model->quantity);
    ui_text(ui, MARGIN + PADDING, top + 49, (lettering){TEXT, COLOUR_TEXT, 0, 0}, "%.*g", digits,
            model->low);
    ui_text(ui, MARGIN + PANEL_WIDTH - PADDING, top + 49,
            (lettering){TEXT, COLOUR_TEXT, VIA_ALIGN_RIGHT, 0}, "%.*g", digits, model->high);
}

static void add_help(ui *ui)
{
    static const char *const lines[][2] = {
        {"Drag, wheel", "orbit, zoom"},
        {"Right or Shift drag", "pan"},
        {"Move the mouse", "steer the ball among the spheres"},
        {"Space", "pause"},
        {". or \u2192", "take one step"},
        {"R", "reset the simulation and the camera"},
        {"[  ]", "point size"},
        {"\u2212  +", "exposure"},
        {"C", "colours"},
        {"O", "figures and legend"},
        {"S", "screenshot"},
        {"F", "full screen"},
        {"V", "vsync"},
        {"H", "this help"},
        {"Q or Esc", "quit"},
    };
    size_t count = VIA_COUNT(lines);
    float left = ui->width - MARGIN - HELP_WIDTH;
    ui_box(ui, (via_area){left, MARGIN, HELP_WIDTH, 2 * PADDING + LINE * ((float)count - 0.3F)},
           COLOUR_PANEL, 6);
    for (size_t i = 0; i < count; i++) {
        float y = MARGIN + PADDING + LINE * ((float)i + 0.35F);
        ui_text(ui, left + PADDING, y, (lettering){TEXT, COLOUR_AMBER, 0, 0}, "%s", lines[i][0]);
        ui_text(ui, left + HELP_KEYS_WIDTH, y, (lettering){TEXT, COLOUR_TEXT, 0, 0}, "%s",
                lines[i][1]);
    }
}

via_status overlay_add(const player *player)
{
    ui ui = ui_natural(player->app->view);
    if (player->shows_overlay)
        add_figures(&ui, player);
    if (player->shows_overlay && player->looks.colours != COLOURS_OWN)
        add_legend(&ui, player);
    if (player->shows_help)
        add_help(&ui);
    return ui.status;
}
