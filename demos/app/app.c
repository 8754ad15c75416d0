#include "demos/app/app.h"

#include "base/common.h"
#include "base/text.h"
#include "demos/app/console.h"
#include "demos/app/outputs.h"
#include "demos/app/proof.h"
#include "os/clock.h"
#include "os/file.h"
#include "os/program.h"

#include <inttypes.h>
#include <stdio.h>

#define HEADLESS_FRAMES 300
#define SERVED_FRAME_SECONDS (1.0 / 60)
#define TITLE_SECONDS 0.5
#define MOST_LOSSES_IN_A_ROW 3
#define RECOVERY_FRAMES 1000 /* good frames, after which earlier losses are forgotten */

static uint64_t app_frames(const app *app)
{
    return app->earlier_frames + via_view_get_info(app->view)->frames;
}

static via_status explain_headless(app *app, const char *reason)
{
    VIA_FORMAT(app->default_output, "%s.png", app->name);
    if (!app->output) {
        VIA_TRY(outputs_check_picture(app->options, app->default_output));
        app->output = app->default_output;
    }
    console_note("%s, so this runs headless and writes '%s'; to watch in a browser, add "
                 "--serve 0",
                 reason, app->output);
    return VIA_OK;
}

static via_status start_server(app *app)
{
    const options *options = app->options;
    bool keeps_size = options->size[0] != 0 || app->recorder;
    VIA_TRY(via_server_create(&VIA_DESC(via_server_desc, .address = options->serve,
                                        .flags = keeps_size ? VIA_SERVER_KEEP_SIZE : 0),
                              &app->server));

    const via_server_info *info = via_server_get_info(app->server);
    console_note("watch at %s", info->url);
    if (info->ssh_command[0] != '\0')
        console_note("from another machine, first run: %s", info->ssh_command);
    if (info->warning[0] != '\0')
        console_note("warning: %s", info->warning);
    return VIA_OK;
}

/* A view may fall back to another API than the expected one, whose transport is then proven too. */
static via_status create_proven_view(const via_view_desc *desc, via_bridge_desc *bridge,
                                     via_view **view)
{
    via_bridge_desc asked = *bridge;
    via_api expected = asked.api != VIA_API_DEFAULT ? asked.api : VIA_API_VULKAN;
    VIA_TRY(proof_choose_transport(expected, bridge));
    VIA_TRY(via_view_create(desc, view));

    via_api api = via_bridge_get_info(via_view_get_bridge(*view))->api;
    if (api == expected)
        return VIA_OK;
    VIA_TRY(proof_choose_transport(api, &asked));
    if (asked.transport == bridge->transport)
        return VIA_OK;

    (void)via_view_destroy(*view);
    *view = NULL;
    *bridge = asked;
    bridge->api = api;
    return via_view_create(desc, view);
}

static via_status open_view(app *app, uint32_t timeout_ms)
{
    const options *options = app->options;
    via_bridge_desc bridge = console_bridge_desc(options);
    bridge.timeout_ms = timeout_ms;
    via_view_desc desc = {
        .struct_size = sizeof desc,
        .bridge = &bridge,
        .width = options->size[0],
        .height = options->size[1],
        .flags = VIA_VIEW_ALLOW_OPENGL | VIA_VIEW_ALLOW_HEADLESS |
                 (options->headless || options->print || app->server ? VIA_VIEW_HEADLESS : 0) |
                 (options->no_vsync ? VIA_VIEW_NO_VSYNC : 0),
        .raster = (via_raster)options->raster,
        .font = options->font,
        .server = app->server,
        .group = options->group,
    };
    VIA_TRY(create_proven_view(&desc, &bridge, &app->view));

    const via_view_info *info = via_view_get_info(app->view);
    if (info->opengl_fallback[0] != '\0')
        console_note("using OpenGL, because %s", info->opengl_fallback);
    if (info->no_api_fallback[0] != '\0')
        console_note("using no graphics API, because %s", info->no_api_fallback);
    if (info->headless_fallback[0] != '\0')
        VIA_TRY(explain_headless(app, info->headless_fallback));

    app->pause = (setting){0};
    app->button_count = 0;
    via_steering_show_panel(via_view_get_steering(app->view), false);
    app->bridge = via_view_get_bridge(app->view);
    app->frame_limit =
        options->frames == 0 && !app_is_interactive(app) ? HEADLESS_FRAMES : options->frames;
    return VIA_OK;
}

/* Returns `status`, with its message, unless that is VIA_OK and closing fails. A launch in a lost
 * context gives only VIA_ERROR_DRIVER, so this asks the bridge whether the device is lost. */
static via_status close_view(app *app, via_status status)
{
    via_message_push(&(via_saved_message){0});
    if (status == VIA_ERROR_DRIVER && app->bridge &&
        via_bridge_wait(app->bridge) == VIA_ERROR_DEVICE_LOST)
        status = VIA_ERROR_DEVICE_LOST;
    via_message_pop();

    if (app->view) {
        app->earlier_frames = app_frames(app);
        app->earlier_camera = *via_view_get_camera(app->view);
    }
    status = VIA_FIRST_FAILURE(status, via_view_destroy(app->view));
    app->view = NULL;
    app->bridge = NULL;
    return status;
}

static via_status play_through_losses(app *app, app_show show)
{
    for (unsigned losses = 1;; losses++) {
        uint64_t before = app->earlier_frames;
        via_status status = open_view(app, show.timeout_ms);
        status = status == VIA_OK ? show.play(app, show.user) : status;
        status = close_view(app, via_group_leave(app->options->group, status));

        losses = app->earlier_frames - before > RECOVERY_FRAMES ? 1 : losses;
        if (status != VIA_ERROR_DEVICE_LOST || losses > MOST_LOSSES_IN_A_ROW || app->options->group)
            return status;
        console_note("rebuilding, because the device was lost: %s", via_error_message());
    }
}

static bool was_interrupted(void *unused)
{
    (void)unused;
    return via_program_is_interrupted();
}

via_status app_run(const options *options, app_show show)
{
    app app = {.options = options, .name = show.name, .output = options->output};
    if (via_recorder_accepts(options->output))
        VIA_TRY(via_recorder_create(&VIA_DESC(via_recorder_desc, .path = options->output,
                                              .fps = (uint32_t)VIA_MIN(options->fps, UINT32_MAX),
                                              .should_cancel = was_interrupted),
                                    &app.recorder));
    if (!options->print)
        via_program_catch_interrupts();

    via_status status = options->serve ? start_server(&app) : VIA_OK;
    if (status == VIA_OK)
        status = play_through_losses(&app, show);
    via_message_push(&(via_saved_message){0});

    /* After a failure, the frames so far still make a video. */
    console_end_progress();
    (void)via_recorder_destroy(app.recorder);
    via_server_destroy(app.server);
    via_message_pop();
    return status;
}

via_status app_add_pause(app *app)
{
    via_control_desc toggle = {.label = "Pause", .kind = VIA_CONTROL_TOGGLE, .value = app->paused};
    return setting_add(app->view, toggle, &app->pause);
}

via_status app_add_button(app *app, const char *label, uint32_t key)
{
    if (app->button_count == APP_BUTTONS)
        return VIA_FAIL(VIA_ERROR_LIMIT, "a demo has at most %d buttons", APP_BUTTONS);

    app_button *button = &app->buttons[app->button_count++];
    button->key = key;
    return via_steering_add(via_view_get_steering(app->view),
                            &VIA_DESC(via_control_desc, .label = label, .kind = VIA_CONTROL_BUTTON),
                            &button->control);
}

void app_start(app *app)
{
    app->home = *via_view_get_camera(app->view);
    if (app->earlier_frames != 0)
        *via_view_get_camera(app->view) = app->earlier_camera;
    app->title_frames = 0;
    app->start = app->title_time = via_clock_seconds();
}

/* False for a key that quits. */
static bool handle_key(app *app, uint32_t key)
{
    if (key == ' ')
        app->paused = !app->paused;
    else if (key == 'r')
        *via_view_get_camera(app->view) = app->home;
    else if (key == 'v')
        via_view_set_vsync(app->view, !via_view_get_info(app->view)->vsync);
    else if (key == 'f' || key == VIA_KEY_F1 + 10)
        via_view_set_full_screen(app->view, !via_view_get_info(app->view)->full_screen);
    app->wants_screenshot |= key == 's';
    return key != 'q' && key != VIA_KEY_ESCAPE;
}

static void update_title(app *app)
{
    const via_view_info *view = via_view_get_info(app->view);
    double elapsed = via_clock_seconds() - app->title_time;
    if (!app_is_interactive(app) || elapsed < TITLE_SECONDS)
        return;

    const via_bridge_info *bridge = via_bridge_get_info(app->bridge);
    char title[256];
    VIA_FORMAT(title, "Viaduct %s: %.0f fps, %s to %s (%s)%s%s", app->name,
               (double)(view->frames - app->title_frames) / elapsed,
               via_compute_name(bridge->compute), via_api_name(bridge->api),
               via_transport_name(bridge->transport), view->vsync ? "" : ", vsync off",
               app->paused ? ", paused" : "");
    via_view_set_title(app->view, title);
    app->title_time += elapsed;
    app->title_frames = view->frames;
}

static void handle_controls(app *app)
{
    app->paused = setting_follow(&app->pause, app->paused) != 0;
    for (const app_button *button = app->buttons; button < app->buttons + app->button_count;
         button++) {
        uint32_t presses = 0;
        (void)via_steering_take_changes(via_view_get_steering(app->view), button->control, &presses,
                                        NULL);
        for (; presses != 0 && app->key_count < APP_KEYS; presses--) {
            (void)handle_key(app, button->key);
            app->keys[app->key_count++] = button->key;
        }
    }
}

/* No display sets a served demo's pace. It goes on as soon as a browser has room for a frame, and
 * otherwise as often as a window would. */
static void wait_for_browser(app *app)
{
    double due = app->frame_time + SERVED_FRAME_SECONDS;
    while (!via_view_wants_frame(app->view) && via_clock_seconds() < due)
        via_clock_sleep(VIA_NS_PER_MS);
    app->frame_time = via_clock_seconds();
}

/* Even with no browser watching, it draws the first frame, the last, and any that is counted or
 * saved. */
static bool must_draw(const app *app)
{
    return !app->server || app->frame_limit != 0 || app->recorder || app->wants_screenshot ||
           app->ending || via_view_get_info(app->view)->frames == 0;
}

/* Rank 0 decides what is drawn, and any rank may have been interrupted. */
static bool agree_to_go_on(app *app, bool goes_on)
{
    via_group *group = app->options->group;
    uint64_t votes[] = {!goes_on, app->draws && via_group_is_root(group)};
    app->failure = via_group_reduce(group, VIA_MAX_OF_INTEGERS, votes, VIA_COUNT(votes));
    app->draws = votes[1] != 0;
    return app->failure == VIA_OK && votes[0] == 0;
}

/* Keys that were pressed before the end still get their frame. */
bool app_next_frame(app *app)
{
    if (app->server && !app->recorder)
        wait_for_browser(app);
    bool open = via_view_poll(app->view) && !via_program_is_interrupted();
    if (app->options->group && app->options->group->failure_is_shared)
        return false; /* app_finish reports it */

    app->key_count = app->keys_read = 0;
    for (uint32_t key; !app->ending && app->key_count < APP_KEYS &&
                       (key = via_view_next_key(app->view)) != VIA_KEY_NONE;) {
        app->ending = !handle_key(app, key);
        if (!app->ending)
            app->keys[app->key_count++] = key;
    }
    app->ending |= !open;
    if (!app->ending)
        handle_controls(app);
    update_title(app);

    bool running = !app->ending || app->key_count != 0 || !app->draws;
    app->draws = must_draw(app) || via_view_wants_frame(app->view);
    bool within_limit = app->frame_limit == 0 || app_frames(app) < app->frame_limit;
    return agree_to_go_on(app,
                          via_view_get_info(app->view)->frames == 0 || (running && within_limit));
}

uint32_t app_next_key(app *app)
{
    return app->keys_read < app->key_count ? app->keys[app->keys_read++] : VIA_KEY_NONE;
}

/* A failure is reported, and the run goes on. */
static void take_screenshot(const app *app)
{
    char path[64];
    unsigned number = 1;
    do
        VIA_FORMAT(path, "%s-%03u.png", app->name, number++);
    while (via_file_inspect(path).kind != VIA_FILE_MISSING);

    if (via_view_save_png(app->view, path) == VIA_OK)
        console_note("saved '%s'", path);
    else
        console_note("%s", via_error_message());
}

via_status app_keep_copies(app *app, uint64_t copies)
{
    if (app->wants_screenshot && via_group_is_root(app->options->group))
        take_screenshot(app);
    app->wants_screenshot = false;
    if (!app->recorder)
        return VIA_OK;

    console_progress("recording",
                     app->frame_limit ? (double)app_frames(app) / (double)app->frame_limit : -1);
    for (uint64_t i = 0; i < copies && (i == 0 || !via_program_is_interrupted()); i++)
        VIA_TRY(via_recorder_add(app->recorder, app->view));
    return VIA_OK;
}

via_status app_keep_frame(app *app)
{
    return app_keep_copies(app, 1);
}

via_status app_finish(app *app)
{
    VIA_TRY(app->failure);
    VIA_TRY(via_view_wait(app->view));
    app->seconds = via_clock_seconds() - app->start;
    if (!app->recorder)
        return app->output ? via_view_save_png(app->view, app->output) : VIA_OK;

    via_recorder *recorder = app->recorder;
    app->recorder = NULL;
    console_end_progress();
    return via_recorder_destroy(recorder);
}

static double frame_rate(const app *app)
{
    return (double)via_view_get_info(app->view)->frames / app->seconds;
}

cJSON *app_json(const app *app, uint64_t count)
{
    const via_view_info *view = via_view_get_info(app->view);
    via_counters counters = {.struct_size = sizeof counters};
    (void)via_bridge_get_counters(app->bridge, &counters);

    cJSON *object = console_path_json(app->bridge);
    cJSON_AddNumberToObject(object, "count", (double)count);
    cJSON_AddNumberToObject(object, "frames", (double)app_frames(app));
    cJSON_AddNumberToObject(object, "fps", frame_rate(app));
    cJSON_AddNumberToObject(object, "width", view->width);
    cJSON_AddNumberToObject(object, "height", view->height);
    cJSON_AddBoolToObject(object, "headless", view->headless);
    cJSON_AddNumberToObject(object, "bytes_copied", (double)counters.bytes_copied);
    cJSON_AddItemToObject(object, "output",
                          app->output ? cJSON_CreateString(app->output) : cJSON_CreateNull());
    return object;
}

void app_print(const app *app, uint64_t count)
{
    const via_bridge_info *bridge = via_bridge_get_info(app->bridge);
    printf("%s: %" PRIu64 ", frames: %" PRIu64 ", %.1f fps\n", app->name, count, app_frames(app),
           frame_rate(app));
    printf("path: %s on %s, ", via_compute_name(bridge->compute), bridge->compute_device);
    if (bridge->api == VIA_API_NONE)
        printf("no graphics API\n");
    else
        printf("%s on %s, %s transport\n", via_api_name(bridge->api), bridge->graphics_device,
               via_transport_name(bridge->transport));
    if (app->output)
        printf("output: %s\n", app->output);
}
