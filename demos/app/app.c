#include "demos/app/app.h"

#include "base/common.h"
#include "base/text.h"
#include "demos/app/console.h"
#include "demos/app/outputs.h"
#include "os/clock.h"

#include <inttypes.h>
#include <signal.h>
#include <stdio.h>
#include <unistd.h>

#ifdef VIA_WITH_CUDA
#include <cuda_runtime_api.h>
#endif

#define HEADLESS_FRAMES 300
#define TITLE_SECONDS 0.5
#define MOST_LOSSES_IN_A_ROW 3
#define FRAMES_OF_HEALTH 1000 /* after which a loss is a new one */

static volatile sig_atomic_t interrupted;

static void note_interrupt(int signal_number)
{
    (void)signal_number;
    interrupted = 1;
}

/* The first Ctrl-C ends the run in good order, and the second ends the process. */
static void catch_interrupts(void)
{
    struct sigaction action = {.sa_handler = note_interrupt,
                               .sa_flags = (int)(SA_RESETHAND | SA_RESTART)};
    (void)sigaction(SIGINT, &action, NULL);
    (void)sigaction(SIGTERM, &action, NULL);
}

static via_status explain_headless(stage *stage, const char *reason)
{
    VIA_FORMAT(stage->default_output, "%s.png", stage->name);
    if (!stage->output) {
        VIA_TRY(outputs_check_picture(stage->options, stage->default_output));
        stage->output = stage->default_output;
    }
    console_note("%s, so this runs headless and writes '%s'", reason, stage->output);
    return VIA_OK;
}

static via_status open_view(stage *stage, uint32_t timeout_ms)
{
    const options *options = stage->options;
    via_bridge_desc bridge = console_bridge_desc(options);
    bridge.timeout_ms = timeout_ms;
    via_view_desc desc = {
        .struct_size = sizeof desc,
        .bridge = &bridge,
        .width = options->size[0],
        .height = options->size[1],
        .flags = VIA_VIEW_ALLOW_OPENGL | VIA_VIEW_ALLOW_HEADLESS |
                 (options->headless || options->print ? VIA_VIEW_HEADLESS : 0) |
                 (options->no_vsync ? VIA_VIEW_NO_VSYNC : 0),
        .raster = (via_raster)options->raster,
    };
    VIA_TRY(via_view_create(&desc, &stage->view));

    const via_view_info *info = via_view_get_info(stage->view);
    if (info->opengl_fallback[0] != '\0')
        console_note("using OpenGL, because %s", info->opengl_fallback);
    if (info->headless_fallback[0] != '\0')
        VIA_TRY(explain_headless(stage, info->headless_fallback));

    stage->bridge = via_view_get_bridge(stage->view);
    stage->frame_limit = options->frames == 0 && info->headless ? HEADLESS_FRAMES : options->frames;
    return VIA_OK;
}

/* Returns `status`, with its message, unless that is VIA_OK and closing fails. A launch in a dead
 * context is only a driver's error, so the bridge is asked. */
static via_status close_view(stage *stage, via_status status)
{
    char message[VIA_MESSAGE_SIZE];
    VIA_FORMAT(message, "%s", via_error_message());
    if (status == VIA_ERROR_DRIVER && stage->bridge &&
        via_bridge_wait(stage->bridge) == VIA_ERROR_DEVICE_LOST)
        status = VIA_ERROR_DEVICE_LOST;

    if (stage->view) {
        stage->earlier_frames = stage_frames(stage);
        stage->earlier_camera = *via_view_get_camera(stage->view);
    }
    via_status closing = via_view_destroy(stage->view);
    stage->view = NULL;
    stage->bridge = NULL;
    return status == VIA_OK ? closing : via_error_set(status, "%s", message);
}

/* A dead primary context stays dead while the CUDA Runtime holds on to it. */
static void reset_cuda(void)
{
#ifdef VIA_WITH_CUDA
    (void)cudaDeviceReset();
    (void)cudaGetLastError();
#endif
}

static via_status play_through_losses(stage *stage, stage_show show)
{
    for (unsigned losses = 1;; losses++) {
        uint64_t before = stage->earlier_frames;
        via_status status = open_view(stage, show.timeout_ms);
        status = close_view(stage, status == VIA_OK ? show.play(stage, show.user) : status);

        losses = stage->earlier_frames - before > FRAMES_OF_HEALTH ? 1 : losses;
        if (status != VIA_ERROR_DEVICE_LOST || losses > MOST_LOSSES_IN_A_ROW)
            return status;
        console_note("rebuilding, because the device was lost: %s", via_error_message());
        reset_cuda();
    }
}

static bool was_interrupted(void *unused)
{
    (void)unused;
    return interrupted;
}

via_status stage_run(const options *options, stage_show show)
{
    stage stage = {.options = options, .name = show.name, .output = options->output};
    if (via_recorder_accepts(options->output))
        VIA_TRY(via_recorder_create(&VIA_DESC(via_recorder_desc, .path = options->output,
                                              .fps = (uint32_t)VIA_MIN(options->fps, UINT32_MAX),
                                              .should_cancel = was_interrupted),
                                    &stage.recorder));
    if (!options->print)
        catch_interrupts();

    via_status status = play_through_losses(&stage, show);
    char message[VIA_MESSAGE_SIZE];
    VIA_FORMAT(message, "%s", via_error_message());

    /* After a failure, the frames so far still make a video. */
    console_end_progress();
    (void)via_recorder_destroy(stage.recorder);
    return via_error_set(status, "%s", message);
}

uint64_t stage_frames(const stage *stage)
{
    return stage->earlier_frames + via_view_get_info(stage->view)->frames;
}

void stage_start(stage *stage)
{
    stage->home = *via_view_get_camera(stage->view);
    if (stage->earlier_frames != 0)
        *via_view_get_camera(stage->view) = stage->earlier_camera;
    stage->title_frames = 0;
    stage->start = stage->title_time = via_clock_seconds();
}

/* False for a key that quits. */
static bool handle_key(stage *stage, uint32_t key)
{
    if (key == ' ')
        stage->paused = !stage->paused;
    else if (key == 'r')
        *via_view_get_camera(stage->view) = stage->home;
    else if (key == 'v')
        via_view_set_vsync(stage->view, !via_view_get_info(stage->view)->vsync);
    else if (key == 'f' || key == VIA_KEY_F1 + 10)
        via_view_set_full_screen(stage->view, !via_view_get_info(stage->view)->full_screen);
    stage->wants_screenshot |= key == 's';
    return key != 'q' && key != VIA_KEY_ESCAPE;
}

static void update_title(stage *stage)
{
    const via_view_info *view = via_view_get_info(stage->view);
    double elapsed = via_clock_seconds() - stage->title_time;
    if (view->headless || elapsed < TITLE_SECONDS)
        return;

    const via_bridge_info *bridge = via_bridge_get_info(stage->bridge);
    char title[256];
    VIA_FORMAT(title, "Viaduct %s: %.0f fps, %s to %s (%s)%s%s", stage->name,
               (double)(view->frames - stage->title_frames) / elapsed,
               via_compute_name(bridge->compute), via_api_name(bridge->api),
               via_transport_name(bridge->transport), view->vsync ? "" : ", vsync off",
               stage->paused ? ", paused" : "");
    via_view_set_title(stage->view, title);
    stage->title_time += elapsed;
    stage->title_frames = view->frames;
}

/* Keys that were pressed before the end still get their frame. */
bool stage_next_frame(stage *stage)
{
    bool open = via_view_poll(stage->view) && !interrupted;
    stage->key_count = stage->keys_read = 0;
    for (uint32_t key; !stage->ending && stage->key_count < STAGE_KEYS &&
                       (key = via_view_next_key(stage->view)) != VIA_KEY_NONE;) {
        stage->ending = !handle_key(stage, key);
        if (!stage->ending)
            stage->keys[stage->key_count++] = key;
    }
    stage->ending |= !open;
    update_title(stage);

    bool running = !stage->ending || stage->key_count != 0;
    bool within_limit = stage->frame_limit == 0 || stage_frames(stage) < stage->frame_limit;
    return via_view_get_info(stage->view)->frames == 0 || (running && within_limit);
}

uint32_t stage_next_key(stage *stage)
{
    return stage->keys_read < stage->key_count ? stage->keys[stage->keys_read++] : VIA_KEY_NONE;
}

/* One that fails is no reason to end the run. */
static void take_screenshot(const stage *stage)
{
    char path[64];
    unsigned number = 1;
    do
        VIA_FORMAT(path, "%s-%03u.png", stage->name, number++);
    while (access(path, F_OK) == 0);

    if (via_view_save_png(stage->view, path) == VIA_OK)
        console_note("saved '%s'", path);
    else
        console_note("%s", via_error_message());
}

via_status stage_keep_frame(stage *stage)
{
    if (stage->wants_screenshot)
        take_screenshot(stage);
    stage->wants_screenshot = false;
    if (!stage->recorder)
        return VIA_OK;

    console_progress("recording", stage->frame_limit
                                      ? (double)stage_frames(stage) / (double)stage->frame_limit
                                      : -1);
    return via_recorder_add(stage->recorder, stage->view);
}

via_status stage_finish(stage *stage)
{
    VIA_TRY(via_view_wait(stage->view));
    stage->seconds = via_clock_seconds() - stage->start;
    if (!stage->recorder)
        return stage->output ? via_view_save_png(stage->view, stage->output) : VIA_OK;

    via_recorder *recorder = stage->recorder;
    stage->recorder = NULL;
    console_end_progress();
    return via_recorder_destroy(recorder);
}

static double frame_rate(const stage *stage)
{
    return (double)via_view_get_info(stage->view)->frames / stage->seconds;
}

cJSON *stage_json(const stage *stage, uint64_t count)
{
    const via_view_info *view = via_view_get_info(stage->view);
    via_counters counters = {.struct_size = sizeof counters};
    (void)via_bridge_get_counters(stage->bridge, &counters);

    cJSON *object = console_path_json(stage->bridge);
    cJSON_AddNumberToObject(object, "count", (double)count);
    cJSON_AddNumberToObject(object, "frames", (double)stage_frames(stage));
    cJSON_AddNumberToObject(object, "fps", frame_rate(stage));
    cJSON_AddNumberToObject(object, "width", view->width);
    cJSON_AddNumberToObject(object, "height", view->height);
    cJSON_AddBoolToObject(object, "headless", view->headless);
    cJSON_AddNumberToObject(object, "bytes_copied", (double)counters.bytes_copied);
    cJSON_AddItemToObject(object, "output",
                          stage->output ? cJSON_CreateString(stage->output) : cJSON_CreateNull());
    return object;
}

void stage_print(const stage *stage, uint64_t count)
{
    const via_bridge_info *bridge = via_bridge_get_info(stage->bridge);
    printf("%s: %" PRIu64 ", frames: %" PRIu64 ", %.1f fps\n", stage->name, count,
           stage_frames(stage), frame_rate(stage));
    printf("path: %s on %s, %s on %s, %s transport\n", via_compute_name(bridge->compute),
           bridge->compute_device, via_api_name(bridge->api), bridge->graphics_device,
           via_transport_name(bridge->transport));
    if (stage->output)
        printf("output: %s\n", stage->output);
}
