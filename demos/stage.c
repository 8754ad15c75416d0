#include "stage.h"

#include "attempts.h"
#include "console.h"
#include "support/clock.h"
#include "support/common.h"
#include "support/output_file.h"
#include "support/text.h"

#include <inttypes.h>
#include <signal.h>

#define HEADLESS_FRAMES 300
#define TITLE_SECONDS 0.5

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

static via_status go_headless(stage *stage, uint32_t timeout_ms)
{
    char reason[VIA_MESSAGE_SIZE];
    VIA_FORMAT(reason, "%s", via_error_message());
    VIA_FORMAT(stage->default_output, "%s.png", stage->name);
    stage->output = stage->output ? stage->output : stage->default_output;

    VIA_TRY(via_output_check(stage->output));
    VIA_TRY(attempt_view(stage->options, timeout_ms, true, &stage->view));
    console_note("%s, so this runs headless and writes '%s'", reason, stage->output);
    return VIA_OK;
}

via_status stage_open(const options *options, const char *name, uint32_t timeout_ms, stage *opened)
{
    *opened = (stage){.options = options, .name = name, .output = options->output};
    if (options->output)
        VIA_TRY(via_output_check(options->output));

    via_status status =
        attempt_view(options, timeout_ms, options->headless || options->print, &opened->view);
    if (status == VIA_ERROR_NO_DISPLAY || status == VIA_ERROR_NO_SWAPCHAIN)
        status = go_headless(opened, timeout_ms);
    VIA_TRY(status);

    bool headless = via_view_get_info(opened->view)->headless;
    opened->bridge = via_view_get_bridge(opened->view);
    opened->frame_limit = options->frames == 0 && headless ? HEADLESS_FRAMES : options->frames;
    return VIA_OK;
}

via_status stage_close(stage *stage, via_status status)
{
    char message[VIA_MESSAGE_SIZE];
    VIA_FORMAT(message, "%s", via_error_message());
    via_status closing = via_view_destroy(stage->view);
    return status == VIA_OK ? closing : via_error_set(status, "%s", message);
}

void stage_start(stage *stage)
{
    catch_interrupts();
    stage->home = *via_view_get_camera(stage->view);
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

bool stage_next_frame(stage *stage)
{
    bool running = via_view_poll(stage->view) && !interrupted;
    stage->key_count = stage->keys_read = 0;
    for (uint32_t key;
         stage->key_count < STAGE_KEYS && (key = via_view_next_key(stage->view)) != VIA_KEY_NONE;) {
        running &= handle_key(stage, key);
        stage->keys[stage->key_count++] = key;
    }
    update_title(stage);

    uint64_t frames = via_view_get_info(stage->view)->frames;
    return frames == 0 || (running && frames != stage->frame_limit);
}

uint32_t stage_next_key(stage *stage)
{
    return stage->keys_read < stage->key_count ? stage->keys[stage->keys_read++] : VIA_KEY_NONE;
}

via_status stage_finish(stage *stage)
{
    VIA_TRY(via_view_wait(stage->view));
    stage->seconds = via_clock_seconds() - stage->start;
    return stage->output ? via_view_save_png(stage->view, stage->output) : VIA_OK;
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
    cJSON_AddNumberToObject(object, "frames", (double)view->frames);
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
           via_view_get_info(stage->view)->frames, frame_rate(stage));
    printf("path: %s on %s, %s on %s, %s transport\n", via_compute_name(bridge->compute),
           bridge->compute_device, via_api_name(bridge->api), bridge->graphics_device,
           via_transport_name(bridge->transport));
    if (stage->output)
        printf("picture: %s\n", stage->output);
}
