#include "view/web/streamer.h"

#include "base/common.h"
#include "os/clock.h"
#include "view/web/client.h"
#include "view/web/encoder.h"

#define SHORTEST_FRAME_NS (8 * VIA_NS_PER_MS) /* for a program that draws without asking */
#define SHORTEST_STATE_NS (25 * VIA_NS_PER_MS)
#define STILL_NS (200 * VIA_NS_PER_MS)
#define FAREWELL_NS VIA_NS_PER_SECOND

/* Sharpening goes in strips, so that a new frame never waits behind a large PNG. */
#define STRIP_PIXELS 32768

/* Its functions are called with the hub's lock, and release it while they encode. Clients may come
 * and go meanwhile, so none is remembered. */
typedef struct streamer {
    via_hub *hub;
    via_encoder encoder;
    uint64_t taken_ns;
    uint64_t changed_ns;
    uint64_t announced_ns;
    uint64_t wake_ns; /* when something will be due */
} streamer;

static bool is_due(streamer *streamer, uint64_t time_ns)
{
    if (via_clock_ns() >= time_ns)
        return true;
    streamer->wake_ns = VIA_MIN(streamer->wake_ns, time_ns);
    return false;
}

static void take_snapshot(streamer *streamer)
{
    via_hub *hub = streamer->hub;
    via_snapshot newest = hub->snapshots.back;
    hub->snapshots = (via_snapshots){.front = newest, .back = hub->snapshots.front};
    hub->encoding = true;

    uint64_t serial = streamer->encoder.serial;
    streamer->taken_ns = via_clock_ns();
    via_mutex_unlock(&hub->lock);
    (void)via_encoder_take(&streamer->encoder, &newest);
    via_mutex_lock(&hub->lock);
    if (streamer->encoder.serial != serial)
        streamer->changed_ns = via_clock_ns();
}

static bool has_snapshot(const via_hub *hub)
{
    return hub->snapshots.fresh && !hub->snapshots.writing;
}

static void let_view_go(streamer *streamer)
{
    via_hub *hub = streamer->hub;
    if (has_snapshot(hub))
        take_snapshot(streamer);

    via_mutex_unlock(&hub->lock);
    via_encoder_detach(&streamer->encoder);
    via_mutex_lock(&hub->lock);
    hub->snapshots = (via_snapshots){0};
    hub->view_is_leaving = false;
    via_condition_broadcast(&hub->changed);
}

static via_encoded_picture describe(const streamer *streamer, uint32_t level, uint32_t top)
{
    const via_snapshot *frame = &streamer->encoder.snapshot;
    return (via_encoded_picture){NULL, level, frame->width, frame->height, top, frame->drawn_ns};
}

static bool wants_jpeg(const streamer *streamer, const via_client *client)
{
    return via_client_has_room(client, 0) && client->picture_serial != streamer->encoder.serial;
}

/* A frame that cannot be encoded is passed over. */
static void send_jpegs(streamer *streamer, uint32_t level)
{
    via_hub *hub = streamer->hub;
    const via_client *first = hub->clients;
    while (first && !(wants_jpeg(streamer, first) && first->flow.level == level))
        first = first->next;
    if (!first)
        return;

    via_encoded_picture picture = describe(streamer, level, 0);
    via_mutex_unlock(&hub->lock);
    picture.file = via_encoder_jpeg(&streamer->encoder, level);
    via_mutex_lock(&hub->lock);

    for (via_client *each = hub->clients; each; each = each->next) {
        if (!wants_jpeg(streamer, each) || each->flow.level != level)
            continue;
        each->picture_serial = streamer->encoder.serial;
        each->sharp_rows = picture.file ? 0 : picture.height;
        if (picture.file)
            via_client_queue_picture(each, &picture);
    }
    via_hub_notify(hub);
    streamer->wake_ns = 0;
}

static bool wants_strip(const streamer *streamer, const via_client *client)
{
    return via_client_has_room(client, 0) && client->picture_serial == streamer->encoder.serial &&
           client->sharp_rows < streamer->encoder.snapshot.height;
}

static void send_strip(streamer *streamer)
{
    via_hub *hub = streamer->hub;
    const via_client *first = hub->clients;
    while (first && !wants_strip(streamer, first))
        first = first->next;
    if (!first || !(hub->ending || is_due(streamer, streamer->changed_ns + STILL_NS)))
        return;

    via_encoded_picture picture = describe(streamer, VIA_LOSSLESS, first->sharp_rows);
    uint32_t rows = picture.height - picture.top;
    if (!hub->ending)
        rows = VIA_MIN(rows, STRIP_PIXELS / picture.width);
    via_mutex_unlock(&hub->lock);
    picture.file = via_encoder_png(&streamer->encoder, picture.top, rows);
    via_mutex_lock(&hub->lock);

    for (via_client *each = hub->clients; each; each = each->next) {
        if (!wants_strip(streamer, each) || each->sharp_rows != picture.top)
            continue;
        each->sharp_rows += rows;
        if (picture.file)
            via_client_queue_picture(each, &picture);
    }
    via_hub_notify(hub);
    streamer->wake_ns = 0;
}

/* A program may change its title or a control at every step. */
static void announce_state(streamer *streamer)
{
    via_hub *hub = streamer->hub;
    if (hub->announced_serial == hub->state_serial ||
        !is_due(streamer, streamer->announced_ns + SHORTEST_STATE_NS))
        return;
    hub->announced_serial = hub->state_serial;
    streamer->announced_ns = via_clock_ns();
    via_hub_notify(hub);
}

/* A snapshot that arrives while the lock is released is announced to nobody, so whatever releases
 * it also sets `wake_ns` to 0. */
static void step(streamer *streamer)
{
    via_hub *hub = streamer->hub;
    streamer->wake_ns = UINT64_MAX;
    announce_state(streamer);
    if (hub->view_is_leaving) {
        let_view_go(streamer);
        streamer->wake_ns = 0;
    } else if (has_snapshot(hub) && via_hub_has_room(hub, 0)) {
        if (!is_due(streamer, streamer->taken_ns + SHORTEST_FRAME_NS))
            return;
        take_snapshot(streamer);
        streamer->wake_ns = 0;
    }

    for (uint32_t level = 0; level < VIA_QUALITY_LEVELS; level++)
        send_jpegs(streamer, level);
    hub->encoding = false;
    hub->counters.jpegs = streamer->encoder.counters.jpegs;
    hub->counters.jpegs_on_gpu = streamer->encoder.counters.jpegs_on_gpu;
    hub->counters.jpeg_ns = streamer->encoder.counters.jpeg_ns;
    send_strip(streamer);
}

static bool all_have_the_last_frame(const streamer *streamer)
{
    const via_hub *hub = streamer->hub;
    for (const via_client *each = hub->clients; each; each = each->next) {
        bool behind = hub->snapshots.fresh || each->picture_serial != streamer->encoder.serial ||
                      each->sharp_rows < streamer->encoder.snapshot.height;
        if (!each->told_of_end || (each->greeted && (behind || each->flow.in_flight != 0)))
            return false;
    }
    return true;
}

void *via_streamer_run(void *argument)
{
    via_hub *hub = argument;
    streamer streamer = {hub, .encoder.may_use_nvjpeg = !(hub->flags & VIA_SERVER_NO_NVJPEG)};
    uint64_t end_ns = UINT64_MAX;

    via_mutex_lock(&hub->lock);
    while (!hub->ending || !(all_have_the_last_frame(&streamer) || via_clock_ns() >= end_ns)) {
        if (hub->ending)
            end_ns = VIA_MIN(end_ns, via_clock_ns() + FAREWELL_NS);
        step(&streamer);
        if (streamer.wake_ns != 0)
            via_condition_wait_until(&hub->changed, &hub->lock, VIA_MIN(streamer.wake_ns, end_ns));
    }
    via_mutex_unlock(&hub->lock);

    via_encoder_free(&streamer.encoder);
    via_mutex_lock(&hub->lock);
    hub->stopped = true;
    via_hub_notify(hub);
    via_mutex_unlock(&hub->lock);
    return NULL;
}
