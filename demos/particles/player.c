#include "demos/particles/player.h"

#include "base/common.h"
#include "demos/app/console.h"
#include "demos/app/figure.h"
#include "kernels/common/cuda_launch.h"
#include "kernels/common/dispatch.h"
#include "os/clock.h"
#include "os/program.h"

#include <inttypes.h>

#define NOMINAL_FPS 60
#define MOST_BATCHES 2     /* queued at once, so that a pause or a reset takes effect soon */
#define LONGEST_BATCH 0.03 /* seconds */
#define MOST_STEPS_IN_A_BATCH 200
#define SPHERE_SHARE 0.006F /* of the scene's radius, where a model has no spheres */

/* Glow adds colours up and burns them to white, so an attribute's could not be read off a legend.
 * Nor does it show on a light background. */
static bool is_made_solid(const player *player)
{
    return player->app->options->blend == VIA_BLEND_DEFAULT &&
           player->model->points.blend == VIA_BLEND_GLOW &&
           (playback_has_attribute(player->playback) || figure_is_light(player->app->options));
}

static via_blend blend_of(const player *player)
{
    via_blend chosen = (via_blend)player->app->options->blend;
    if (is_made_solid(player))
        return VIA_BLEND_DEPTH;
    return chosen != VIA_BLEND_DEFAULT ? chosen : player->model->points.blend;
}

static uint32_t radius_of(const player *player)
{
    uint32_t radius = player->looks.radius;
    if (is_made_solid(player) && player->app->options->point_size == 0)
        radius += model_solid_radius(model_point_count(player->model),
                                     via_view_get_info(player->app->view)->next_height) /
                  2;
    return VIA_MIN(radius, VIA_MAX_POINT_RADIUS);
}

static via_status paint(const player *player, via_point *points)
{
    const model *model = player->model;
    via_paint_job job = model->paint;
    job.points = points;
    job.positions = job.positions ? job.positions : points;
    job.gain = blend_of(player) == VIA_BLEND_GLOW ? 1 : sqrtf(player->looks.exposure);
    job.ramp = via_ramp_of(player->map);
    if (playback_has_attribute(player->playback))
        job.colours = player->playback->colours;
    if (playback_has_attribute(player->playback) || player->looks.colours == COLOURS_OWN)
        job.mapped_count = 0;
    return VIA_DISPATCH(via_paint, model->bridge, &job, model->stream);
}

static via_status repaint_in_place(const player *player)
{
    const model *model = player->model;
    via_mapping mapped;
    VIA_TRY(via_map(model->bridge, &(via_access){model->points.buffer, VIA_READ_WRITE}, 1,
                    model->stream, &mapped));
    via_status status = paint(player, mapped.pointer);
    return VIA_FIRST_FAILURE(status,
                             via_unmap(model->bridge, &model->points.buffer, 1, model->stream));
}

static via_status publish(player *player, double *hand_over)
{
    const model *model = player->model;
    via_mapping mapped;
    *hand_over -= via_clock_seconds();
    VIA_TRY(via_ring_map(model->bridge, player->snapshots, model->stream, &mapped, NULL));
    *hand_over += via_clock_seconds();

    via_status status = paint(player, mapped.pointer);
    *hand_over -= via_clock_seconds();
    VIA_TRY(
        VIA_FIRST_FAILURE(status, via_ring_unmap(model->bridge, player->snapshots, model->stream)));
    *hand_over += via_clock_seconds();
    return VIA_OK;
}

/* A simulation that falls behind runs as fast as it can, and does not catch up later. */
static uint32_t steps_due(player *player)
{
    uint32_t asked = player->single_steps;
    player->single_steps = 0;
    if (player->app->paused)
        return asked;
    if (!player->runs_free)
        return player->steps_per_frame;

    double seconds = player->step_time.seconds;
    double most = seconds > 0 ? fmax(1, fmin(LONGEST_BATCH / seconds, MOST_STEPS_IN_A_BATCH)) : 1;
    player->owed_steps = fmin(player->owed_steps, most);
    uint32_t due = stopwatch_laps_running(&player->step_time) < MOST_BATCHES
                       ? (uint32_t)player->owed_steps
                       : 0;
    player->owed_steps -= due;
    return due;
}

static bool is_timed(const player *player)
{
    return player->runs_free || player->shows_overlay;
}

/* Ctrl-C or SIGTERM cuts a frame's steps short. The CPU side would queue minutes of them, so there
 * each waits for the one before, unless a window must stay live. */
static via_status take_steps(const player *player, uint32_t *steps)
{
    model *model = player->model;
    bool waits = !player->runs_free &&
                 (via_bridge_get_info(model->bridge)->capabilities & VIA_CAPABILITY_HOST_KERNELS);
    for (uint32_t i = 0; i < *steps; i++) {
        if (waits)
            VIA_TRY(via_stream_wait(model->bridge, model->stream));
        VIA_TRY(model->step(model));
        *steps = via_program_is_interrupted() ? i + 1 : *steps;
    }
    return VIA_OK;
}

static via_status advance(player *player, double *hand_over)
{
    model *model = player->model;
    uint32_t steps = model->step ? steps_due(player) : 0;
    if (model->most_steps != 0 && steps >= model->most_steps - player->steps) {
        steps = (uint32_t)(model->most_steps - player->steps);
        player->app->ending = true;
    }

    if (steps != 0 && is_timed(player))
        VIA_TRY(stopwatch_start(&player->step_time, model->bridge, model->stream));
    VIA_TRY(take_steps(player, &steps));
    if (steps != 0 && is_timed(player))
        VIA_TRY(stopwatch_stop(&player->step_time, model->bridge, model->stream, steps));
    player->steps += steps;

    if (!player->app->draws) {
        player->stale |= steps != 0 && model->points.buffer.id == 0;
        return VIA_OK;
    }

    bool stale = player->stale;
    player->stale = false;
    if (model->points.buffer.id != 0)
        return stale ? repaint_in_place(player) : VIA_OK;
    return stale || steps != 0 || !player->runs_free ? publish(player, hand_over) : VIA_OK;
}

static via_status present(player *player, via_frame_desc frame)
{
    via_bridge *bridge = player->model->bridge;
    layout layout;
    VIA_TRY(layout_divide(player, &layout));
    VIA_TRY(layout_add_layers(player, &layout));
    VIA_TRY(overlay_add(player, layout.caption.height));
    if (player->shows_overlay)
        VIA_TRY(stopwatch_start(&player->draw_time, bridge, frame.stream));
    VIA_TRY(via_view_draw(player->app->view, &frame));
    if (player->shows_overlay)
        VIA_TRY(stopwatch_stop(&player->draw_time, bridge, frame.stream, 1));
    return VIA_OK;
}

static via_status update_playback(player *player)
{
    playback *playback = player->playback;
    bool changed = false;
    VIA_TRY(
        playback_update(playback, player->model, player->app->paused, player->runs_free, &changed));
    controls_follow_frame(player);

    changed |= player->stale_colours;
    player->stale |= changed;
    player->stale_colours = false;
    if (!changed || !playback_has_attribute(playback))
        return VIA_OK;
    return playback_write_colours(playback, player->model, player->map,
                                  blend_of(player) == VIA_BLEND_GLOW);
}

static via_status show_points(player *player)
{
    const model *model = player->model;
    double hand_over = 0;
    if (player->app->options->file)
        VIA_TRY(update_playback(player));
    VIA_TRY(advance(player, &hand_over));
    if (!player->app->draws)
        return VIA_OK;

    via_points_desc points = model->points;
    points.blend = blend_of(player);
    points.radius = radius_of(player);
    points.luminosity =
        player->looks.exposure *
        (points.luminosity > 0 ? points.luminosity
                               : model->radius * model->radius / (float)model_point_count(model));
    if (points.sphere_radius == 0)
        points.sphere_radius = SPHERE_SHARE * model->radius * (float)(1 + points.radius);
    via_frame_desc frame = VIA_DESC(via_frame_desc, .stream = player->drawing, .points = &points);
    if (points.buffer.id != 0)
        return present(player, frame);

    via_ring_slot slot;
    if (via_view_get_info(player->app->view)->frames == 0)
        VIA_TRY(via_bridge_wait(model->bridge));
    hand_over -= via_clock_seconds();
    VIA_TRY(via_ring_take(model->bridge, player->snapshots, &slot));
    player->hand_over_seconds =
        smoothed(player->hand_over_seconds, hand_over + via_clock_seconds());

    points.buffer = slot.resource;
    via_status status = trails_follow(&player->trails, &points, player->steps, player->drawing);
    if (status == VIA_OK)
        status = present(player, frame);
    return VIA_FIRST_FAILURE(status, via_ring_release(model->bridge, player->snapshots));
}

/* For a model that steps and draws in one kernel, which therefore runs at least once a frame. */
static via_status show_light(player *player)
{
    model *model = player->model;
    uint32_t steps = steps_due(player);
    if (steps == 0 && !player->app->draws)
        return VIA_OK;

    via_light_desc light;
    if (is_timed(player))
        VIA_TRY(stopwatch_start(&player->step_time, model->bridge, model->stream));

    double start = via_clock_seconds();
    for (uint32_t i = 0; i < VIA_MAX(steps, 1); i++)
        VIA_TRY(model->draw(model, player->app->view, &player->looks, steps != 0, &light));
    player->hand_over_seconds = smoothed(player->hand_over_seconds, via_clock_seconds() - start);
    player->steps += steps;

    if (is_timed(player))
        VIA_TRY(stopwatch_stop(&player->step_time, model->bridge, model->stream, steps));
    if (!player->app->draws)
        return VIA_OK;
    return present(player, VIA_DESC(via_frame_desc, .stream = model->stream, .light = &light));
}

/* A stream of high priority, so that drawing overtakes a long simulation step and the camera stays
 * smooth. It is destroyed with the CUDA context. */
static via_status create_drawing_stream(via_bridge *bridge, via_stream *stream)
{
    if (!(via_bridge_get_info(bridge)->capabilities & VIA_CAPABILITY_CUDA_KERNELS))
        return via_stream_create(bridge, stream);

    VIA_TRY(via_context_push(bridge));
    via_status status = via_cuda_create_priority_stream(stream);
    via_context_pop(bridge);
    return status;
}

/* The model's own quantity is mapped in a kernel, and in the model's units. */
static void set_range(model *model, const double range[2])
{
    via_paint_job *paint = &model->paint;
    double per_unit = (paint->high - paint->low) / (model->high - model->low);
    paint->high = (float)(paint->low + (range[1] - model->low) * per_unit);
    paint->low = (float)(paint->low + (range[0] - model->low) * per_unit);
    model->low = range[0];
    model->high = range[1];
}

static via_status choose_colours(player *player)
{
    const options *options = player->app->options;
    model *model = player->model;
    if (options->colours == COLOURS_OWN && !model->has_own_colours)
        return VIA_FAIL(VIA_ERROR_INVALID_ARGUMENT,
                        "these particles have no colours of their own; choose a map");

    int colours = options->colours ? options->colours : model->looks.colours;
    bool wants_map = options->colour_by || options->has_colour_limits ||
                     playback_has_attribute(player->playback);
    player->looks.colours = colours == COLOURS_OWN && wants_map ? COLOURS_VIRIDIS : colours;
    player->map = (via_colour_map)(VIA_MAX(colours, COLOURS_VIRIDIS) - COLOURS_VIRIDIS);
    if (options->has_colour_limits && !player->playback->asked)
        set_range(model, options->colour_limits);
    return VIA_OK;
}

/* A video, or numbered pictures, take each frame of a series once. */
static void choose_frame_limit(player *player)
{
    app *app = player->app;
    const playback *playback = player->playback;
    bool is_one_picture = app->frame_limit != 0 && !player->model->step && !player->model->draw;
    if (app->options->frames != 0)
        return;

    if (player->model->most_steps != 0) {
        uint64_t frames = (player->model->most_steps - 1) / player->steps_per_frame + 1;
        app->frame_limit = app_is_interactive(app) ? 0 : frames;
    } else if (playback_is_series(playback) && app_is_recording(app)) {
        app->frame_limit = (playback->frame_count - 1) / (uint64_t)playback_stride(playback) + 1;
    } else if (is_one_picture) {
        app->frame_limit = 1;
        if (playback_is_series(playback))
            console_note("drawing the first of %" PRIu64
                         " frames; --frame picks another, and a video gets them all",
                         playback->frame_count);
    }
}

static via_status prepare(player *player)
{
    const options *options = player->app->options;
    const model *model = player->model;
    VIA_TRY(choose_colours(player));
    player->looks.radius =
        options->point_size ? (uint32_t)options->point_size / 2 : model->looks.radius;
    player->looks.exposure =
        options->exposure > 0 ? (float)options->exposure : model->looks.exposure;
    player->steps_per_frame = options->steps ? (uint32_t)options->steps : model->steps_per_frame;
    player->drawing = model->stream;
    if (options->trails != 0 && (model->draw || !model->step))
        return VIA_FAIL(VIA_ERROR_INVALID_ARGUMENT, "--trails needs --sim nbody or --sim collide");

    layout layout;
    VIA_TRY(figure_set_style(player->app));
    VIA_TRY(layout_divide(player, &layout));
    camera_place(player, &layout);
    if (model->draw || model->points.buffer.id != 0)
        return VIA_OK;
    VIA_TRY(trails_create(player->app->view, VIA_MIN(options->trails, model->points.count),
                          &player->trails));
    player->trails.on_light = figure_is_light(options);

    via_buffer_desc slot =
        VIA_DESC(via_buffer_desc, .size = model->points.count * sizeof(via_point),
                 .usage = VIA_USAGE_VERTEX, .label = "particles");
    if (player->runs_free)
        VIA_TRY(create_drawing_stream(model->bridge, &player->drawing));
    return via_ring_create(
        model->bridge,
        &VIA_DESC(via_ring_desc, .buffer = &slot,
                  .mode = player->runs_free ? VIA_RING_LATEST : VIA_RING_IN_ORDER),
        &player->snapshots);
}

static void keep_time(player *player)
{
    double now = via_clock_seconds();
    if (player->app->draws && via_view_get_info(player->app->view)->frames != 0)
        player->frame_seconds = smoothed(player->frame_seconds, now - player->last_drawn);
    if (player->app->draws)
        player->last_drawn = now;
    player->owed_steps += (now - player->last_frame) * NOMINAL_FPS * player->steps_per_frame;
    player->last_frame = now;
}

/* For this frame alone, the camera moves aside, to leave space for the legend and the caption. */
static via_status show_frame(player *player)
{
    layout layout;
    via_camera *camera = via_view_get_camera(player->app->view);
    via_camera kept = *camera;
    VIA_TRY(layout_divide(player, &layout));
    *camera = camera_centred(player->app->view, &layout);

    via_status status = via_group_broadcast(player->model->group, 0, camera, sizeof *camera);
    if (status == VIA_OK)
        status = controls_apply(player);
    if (status == VIA_OK)
        status = player->model->draw ? show_light(player) : show_points(player);
    *camera = kept;

    if (player->prints_camera) {
        char flags[VIA_MESSAGE_SIZE];
        camera_write_flags(player, flags, sizeof flags);
        console_note("camera: %s", flags);
        player->prints_camera = false;
    }
    return status;
}

via_status player_play(app *app, model *model, playback *playback, player *player)
{
    bool live = app_is_interactive(app) && !app_is_recording(app);
    *player = (struct player){
        .app = app,
        .model = model,
        .playback = playback,
        .steps = model->steps_taken,
        .steps_shown = model->steps_taken,
        .stale = true,
        .stale_colours = true,
        .runs_free = live && !model->group,
        .shows_overlay = options_show(app->options->overlay, live),
    };
    VIA_TRY(prepare(player));
    console_explain_fallback(app->bridge);
    choose_frame_limit(player);
    VIA_TRY(via_group_broadcast(model->group, 0, &app->frame_limit, sizeof app->frame_limit));
    playback_start(playback, app->frame_limit != 1);
    VIA_TRY(controls_add(player));

    VIA_TRY(via_stream_wait(model->bridge, model->stream));
    app_start(app);
    for (player->last_frame = via_clock_seconds(); app_next_frame(app);) {
        keep_time(player);
        VIA_TRY(show_frame(player));
        player->steps_shown = player->steps;
        VIA_TRY(app_keep_frame(app));
    }
    VIA_TRY(app_finish(app));
    return via_stream_wait(model->bridge, player->drawing);
}
