#include "view/record/ffmpeg.h"

#include "os/clock.h"
#include "os/file.h"

#define POLL_MS 100
#define IDLE_NS (3 * VIA_NS_PER_SECOND) /* after which the host may cancel */

/* ffmpeg's progress during one wait. */
typedef struct watch {
    uint64_t polled_ns;
    uint64_t stalled_ns; /* since it took input or wrote output */
    uint64_t idle_ns;    /* the same, or since it used the processor */
    uint64_t output_size;
    uint64_t processor_ns;
} watch;

/* A poll counts for little more than its own length, so time during which the whole job was
 * suspended is not held against ffmpeg. */
static void measure(const via_ffmpeg *ffmpeg, watch *watch)
{
    uint64_t now = via_clock_ns();
    uint64_t elapsed = VIA_MIN(now - watch->polled_ns, VIA_NS_PER_MS * 2 * POLL_MS);
    watch->polled_ns = now;

    uint64_t size = via_file_inspect_stream(ffmpeg->output).size;
    bool wrote = size != watch->output_size;
    watch->output_size = size;

    uint64_t processor_ns = via_process_time_ns(&ffmpeg->process);
    bool ran = processor_ns > watch->processor_ns;
    watch->processor_ns = processor_ns;

    watch->stalled_ns = wrote ? 0 : watch->stalled_ns + elapsed;
    watch->idle_ns = wrote || ran ? 0 : watch->idle_ns + elapsed;
}

/* Waits briefly for ffmpeg to take more input or to end. Fails if it has stalled. */
static via_status wait_briefly(via_ffmpeg *ffmpeg, watch *watch)
{
    if (via_process_wait(&ffmpeg->process, POLL_MS))
        return VIA_OK;

    const via_recorder_desc *desc = ffmpeg->desc;
    measure(ffmpeg, watch);
    if (watch->stalled_ns >= desc->timeout_ms * VIA_NS_PER_MS)
        return VIA_FAIL(VIA_ERROR_TIMEOUT,
                        "'%s' was not written, because ffmpeg made no progress for %u ms; it may "
                        "have been paused",
                        desc->path, desc->timeout_ms);
    if (watch->idle_ns >= IDLE_NS && desc->should_cancel && desc->should_cancel(desc->user))
        return VIA_FAIL(VIA_ERROR_TIMEOUT,
                        "'%s' was not written, because ffmpeg had stopped working and the wait for "
                        "it was cancelled",
                        desc->path);
    return VIA_OK;
}

via_status via_ffmpeg_send(via_ffmpeg *ffmpeg, const void *bytes, size_t size)
{
    watch watch = {.polled_ns = via_clock_ns()};
    for (size_t sent = 0; sent < size && !ffmpeg->process.ended;) {
        size_t part = via_process_write(&ffmpeg->process, (const char *)bytes + sent, size - sent);
        sent += part;
        if (part != 0)
            watch.stalled_ns = watch.idle_ns = 0;
        else
            VIA_TRY(wait_briefly(ffmpeg, &watch));
    }
    return VIA_OK;
}

via_status via_ffmpeg_finish(via_ffmpeg *ffmpeg)
{
    via_process_end_input(&ffmpeg->process);
    watch watch = {.polled_ns = via_clock_ns()};
    while (!ffmpeg->process.ended)
        VIA_TRY(wait_briefly(ffmpeg, &watch));
    return VIA_OK;
}
