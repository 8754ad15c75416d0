/* What the keys and the mouse do to a player. */
#include "base/common.h"
#include "demos/particles/player.h"

#define EXPOSURE_PER_KEY 1.4F
#define LEAST_EXPOSURE 1e-4F
#define GREATEST_EXPOSURE 1e4F

static void change_looks(player *player, uint32_t key)
{
    looks *looks = &player->looks;
    looks->radius += key == ']' && looks->radius < VIA_MAX_POINT_RADIUS;
    looks->radius -= key == '[' && looks->radius > 0;

    if (key == '+' || key == '=' || key == '-') {
        float factor = key == '-' ? 1 / EXPOSURE_PER_KEY : EXPOSURE_PER_KEY;
        looks->exposure = via_clamp(looks->exposure * factor, LEAST_EXPOSURE, GREATEST_EXPOSURE);
        player->stale = true;
    } else if (key == 'c') {
        int first = player->model->has_own_colours ? COLOURS_OWN : COLOURS_VIRIDIS;
        looks->colours = looks->colours == COLOURS_GREY ? first : looks->colours + 1;
        player->stale = true;
    }
}

static via_status handle_key(player *player, uint32_t key)
{
    change_looks(player, key);
    player->shows_help ^= key == 'h' || key == '?' || key == VIA_KEY_F1;
    player->shows_overlay ^= key == 'o';

    if (key == '.' || key == VIA_KEY_RIGHT) {
        player->app->paused = true;
        player->single_steps++;
    } else if (key == 'r' && player->model->reset) {
        player->stale = true;
        player->steps = 0;
        return player->model->reset(player->model);
    }
    return VIA_OK;
}

via_status controls_apply(player *player)
{
    for (uint32_t key; (key = app_next_key(player->app)) != VIA_KEY_NONE;)
        VIA_TRY(handle_key(player, key));

    const via_view_info *view = via_view_get_info(player->app->view);
    if (player->model->steer && !view->dragging) {
        via_projection projection;
        VIA_TRY(via_view_get_projection(player->app->view, &projection));
        player->model->steer(player->model, &projection, view->hovering ? view->cursor : NULL);
    }
    return VIA_OK;
}
