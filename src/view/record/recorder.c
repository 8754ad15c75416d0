#include "base/common.h"
#include "base/descriptor.h"
#include "base/text.h"
#include "view/record/png_file.h"
#include "view/record/video.h"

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
    via_picture captured; /* without pixels, unless a frame awaits writing */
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

via_status via_recorder_capture(via_recorder *recorder, via_view *view)
{
    VIA_REQUIRE(recorder);
    VIA_REQUIRE(view);
    if (recorder->captured.rgba)
        return VIA_FAIL(VIA_ERROR_INVALID_ARGUMENT,
                        "the recorder holds a captured frame; call via_recorder_flush first");

    const via_view_info *info = via_view_get_info(view);
    size_t size = sizeof(uint32_t) * info->width * info->height;
    uint8_t *pixels = malloc(size);
    if (!pixels)
        return VIA_NO_MEMORY("a frame");

    via_status status = via_view_read(view, pixels, size);
    if (status == VIA_OK)
        recorder->captured = (via_picture){pixels, info->width, info->height};
    else
        free(pixels);
    return status;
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
    via_picture *frame = &recorder->captured;
    if (!frame->rgba)
        return VIA_OK;

    via_status status = recorder->is_video ? via_video_write(&recorder->video, frame)
                                           : write_picture(recorder, frame);
    free(frame->rgba);
    frame->rgba = NULL;
    return status;
}

via_status via_recorder_add(via_recorder *recorder, via_view *view)
{
    VIA_TRY(via_recorder_capture(recorder, view));
    return via_recorder_flush(recorder);
}

via_status via_recorder_destroy(via_recorder *recorder)
{
    if (!recorder)
        return VIA_OK;

    via_status status = via_recorder_flush(recorder);
    if (recorder->is_video)
        status = via_first_failure(via_video_close(&recorder->video), status);
    free(recorder);
    return status;
}
