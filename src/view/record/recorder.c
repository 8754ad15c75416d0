#include "base/common.h"
#include "base/descriptor.h"
#include "base/text.h"
#include "view/record/picture.h"
#include "view/record/png_file.h"
#include "view/record/video.h"
#include "view/view.h"

#include <viaduct/recorder.h>

#include <errno.h>
#include <stdlib.h>
#include <string.h>

#define DEFAULT_FPS 60
#define GIF_FPS 25 /* it counts time in hundredths of a second */
#define MOST_FPS 1000
#define DEFAULT_TIMEOUT_MS 120000

struct via_recorder {
    via_recorder_desc desc; /* with its defaults, and `path` as its path */
    char path[VIA_PATH_SIZE];
    /* Frames that await writing, the older first. There are two after an add and then a capture. */
    via_picture frames[2];
    uint32_t waiting;
    bool captured;  /* the newest of them came from via_recorder_capture */
    bool streaming; /* ffmpeg took the latest frame that was written */
    bool is_video;
    via_video video;
    via_number_field number; /* of numbered pictures, in `path` */
    uint32_t pictures;
};

bool via_recorder_accepts(const char *path)
{
    return path && (via_file_picture_format(path) != VIA_FILE_PNG ||
                    via_file_find_number(path).length != 0);
}

/* The path is made absolute, because the host may change directory between frames. */
static via_status open_pictures(via_recorder *recorder)
{
    char first[VIA_PATH_SIZE];
    recorder->number = via_file_find_number(recorder->path);
    via_file_fill_number(recorder->path, recorder->number, 0, first);
    VIA_TRY(via_file_check_format(first, VIA_FILE_PNG));
    VIA_TRY(via_output_check(first));

    size_t length = strlen(recorder->path);
    if (!via_path_make_absolute(recorder->path))
        return VIA_FAIL(VIA_ERROR_FILE, "cannot find the folder of '%s': %s", first,
                        strerror(errno));
    recorder->number.offset += strlen(recorder->path) - length;
    return VIA_OK;
}

via_status via_recorder_create(const via_recorder_desc *theirs, via_recorder **created)
{
    VIA_REQUIRE_AS(created, "recorder");
    *created = NULL;
    via_recorder_desc desc;
    VIA_TRY(VIA_READ_DESC(via_recorder_desc, &desc, theirs));
    if (!via_recorder_accepts(desc.path) || strlen(desc.path) >= VIA_PATH_SIZE ||
        desc.fps > MOST_FPS)
        return VIA_FAIL(VIA_ERROR_INVALID_ARGUMENT,
                        "a recording needs a path that ends in .mp4 or .gif or has a %%d, and at "
                        "most %d frames a second",
                        MOST_FPS);

    via_recorder *recorder = calloc(1, sizeof *recorder);
    if (!recorder)
        return VIA_NO_MEMORY("a recorder");
    via_file_format format = via_file_picture_format(desc.path);
    VIA_FORMAT(recorder->path, "%s", desc.path);
    desc.path = recorder->path;
    desc.fps = desc.fps ? desc.fps : (format == VIA_FILE_GIF ? GIF_FPS : DEFAULT_FPS);
    desc.timeout_ms = desc.timeout_ms ? desc.timeout_ms : DEFAULT_TIMEOUT_MS;
    recorder->desc = desc;
    recorder->is_video = format != VIA_FILE_PNG;

    via_status status = recorder->is_video ? via_video_open(&recorder->desc, &recorder->video)
                                           : open_pictures(recorder);
    if (status == VIA_OK)
        *created = recorder;
    else
        free(recorder);
    return status;
}

static via_status check_can_capture(const via_recorder *recorder, const via_view *view)
{
    VIA_REQUIRE(recorder);
    VIA_REQUIRE(view);
    if (recorder->captured)
        return VIA_FAIL(VIA_ERROR_INVALID_ARGUMENT,
                        "the recorder holds a captured frame; call via_recorder_flush first");
    return VIA_OK;
}

static via_status read_frame(via_recorder *recorder, via_view *view)
{
    VIA_TRY(via_picture_read(view, &recorder->frames[recorder->waiting]));
    if (recorder->is_video)
        via_picture_flatten(view, &recorder->frames[recorder->waiting]);
    recorder->waiting++;
    return VIA_OK;
}

via_status via_recorder_capture(via_recorder *recorder, via_view *view)
{
    VIA_TRY(check_can_capture(recorder, view));
    VIA_TRY(read_frame(recorder, view));
    recorder->captured = true;
    return VIA_OK;
}

static via_status write_picture(via_recorder *recorder, const via_picture *frame)
{
    char name[VIA_PATH_SIZE];
    via_file_fill_number(recorder->path, recorder->number, recorder->pictures, name);
    VIA_TRY(via_png_write(name, frame->rgba, frame->width, frame->height));
    recorder->pictures++;
    return VIA_OK;
}

via_status via_recorder_flush(via_recorder *recorder)
{
    VIA_REQUIRE(recorder);
    via_status status = VIA_OK;
    uint32_t count = VIA_MIN(recorder->waiting, (uint32_t)VIA_COUNT(recorder->frames));
    for (uint32_t i = 0; i < count && status == VIA_OK; i++) {
        status = recorder->is_video ? via_video_write(&recorder->video, &recorder->frames[i])
                                    : write_picture(recorder, &recorder->frames[i]);
        recorder->streaming = recorder->is_video && status == VIA_OK;
    }
    recorder->waiting = 0;
    recorder->captured = false;
    return status;
}

/* Once ffmpeg is taking frames, each is written one call late, while the GPU draws the next and
 * copies it to the host. Numbered pictures must exist on return, so they are written at once. */
via_status via_recorder_add(via_recorder *recorder, via_view *view)
{
    VIA_TRY(check_can_capture(recorder, view));
    VIA_TRY(via_view_start_read(view));
    VIA_TRY(via_recorder_flush(recorder));
    VIA_TRY(read_frame(recorder, view));
    return recorder->streaming ? VIA_OK : via_recorder_flush(recorder);
}

via_status via_recorder_destroy(via_recorder *recorder)
{
    if (!recorder)
        return VIA_OK;

    via_status status = via_recorder_flush(recorder);
    via_status closed = recorder->is_video ? via_video_close(&recorder->video) : VIA_OK;
    free(recorder->frames[0].rgba);
    free(recorder->frames[1].rgba);
    free(recorder);
    return closed == VIA_OK ? status : closed;
}
