/* Plays a model on the app: the keys, the pace, and the way from its state to the picture. */
#ifndef DEMOS_PARTICLES_PLAYER_H
#define DEMOS_PARTICLES_PLAYER_H

#include "demos/app/app.h"
#include "demos/app/stopwatch.h"
#include "demos/particles/models/model.h"

typedef struct player {
    app *app;
    model *model;
    looks looks;
    bool shows_overlay;
    bool shows_help;
    bool stale;            /* the state or the looks changed after the latest snapshot */
    uint32_t single_steps; /* that the user has asked for */

    /* In a window that is not recorded, the simulation keeps its own pace, and the picture shows
     * whichever snapshot finished last. Otherwise each frame is a fixed number of steps. */
    bool runs_free;
    via_ring snapshots;
    via_stream drawing;
    uint32_t steps_per_frame;
    uint64_t steps;
    double owed_steps;
    double last_frame;

    stopwatch step_time;
    stopwatch draw_time;
    double hand_over_seconds; /* on the host, smoothed */
    double frame_seconds;
} player;

/* The player must outlive the bridge. */
via_status player_play(app *app, model *model, player *player);

via_status controls_apply(player *player);
via_status overlay_add(const player *player);

#endif
