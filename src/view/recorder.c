#include "support/common.h"
#include "support/descriptor.h"
#include "support/text.h"
#include "view/video.h"

#include <viaduct/recorder.h>

#include <stdlib.h>
#include <string.h>
#include <strings.h>

#define USUAL_FPS 60
#define GIF_FPS 25 /* it counts time in hundredths of a second */
#define MOST_FPS 1000
#define MOST_DIGITS 2 /* of the width in %04d */

struct via_recorder {
    char path[PATH_MAX];
    uint32_t fps;
    uint32_t frames;
    uint32_t width;
    uint32_t height;
    bool has_video;
    bool broken;
    via_video video;
};

/* The %d's length, or 0 if the path has none. */
static size_t find_number(const char *path, const char **number)
{
    for (*number = strchr(path, '%'); *number; *number = strchr(*number + 1, '%')) {
        size_t digits = strspn(*number + 1, "0123456789");
        if (digits <= MOST_DIGITS && (*number)[1 + digits] == 'd')
            return digits + 2;
    }
    return 0;
}

static void name_picture(const via_recorder *recorder, char name[PATH_MAX])
{
    const char *number = NULL;
    size_t length = find_number(recorder->path, &number);
    via_text_format(name, PATH_MAX, "%.*s%0*u%s", (int)(number - recorder->path), recorder->path,
                    (int)strtol(number + 1, NULL, 10), recorder->frames, number + length);
}

bool via_recorder_accepts(const char *path)
{
    const char *number = NULL;
    return path && (via_is_video(path) || find_number(path, &number) != 0);
}

static via_status check_path(const via_recorder *recorder)
{
    char first[PATH_MAX];
    if (via_is_video(recorder->path))
        return via_output_check(recorder->path);
    name_picture(recorder, first);
    return via_output_check(first);
}

via_status via_recorder_create(const via_recorder_desc *theirs, via_recorder **created)
{
    VIA_REQUIRE(created);
    *created = NULL;
    via_recorder_desc desc;
    VIA_TRY(VIA_READ_DESC(via_recorder_desc, &desc, theirs));
    if (!via_recorder_accepts(desc.path) || strlen(desc.path) >= PATH_MAX || desc.fps > MOST_FPS)
        return VIA_FAIL(VIA_ERROR_INVALID_ARGUMENT,
                        "a recording needs a path that ends in .mp4 or .gif or has a %%d, and at "
                        "most %d frames a second",
                        MOST_FPS);

    via_recorder *recorder = calloc(1, sizeof *recorder);
    if (!recorder)
        return VIA_NO_MEMORY("a recorder");
    VIA_FORMAT(recorder->path, "%s", desc.path);
    recorder->fps = desc.fps ? desc.fps : (strcasestr(desc.path, ".gif") ? GIF_FPS : USUAL_FPS);

    via_status status = check_path(recorder);
    if (status == VIA_OK)
        *created = recorder;
    else
        free(recorder);
    return status;
}

/* Both pictures keep their top left corner. */
static via_status write_fitted(via_recorder *recorder, const uint32_t *pixels,
                               const via_view_info *view)
{
    size_t size = sizeof *pixels * recorder->width * recorder->height;
    if (view->width == recorder->width && view->height == recorder->height)
        return via_video_write(&recorder->video, pixels, size);

    uint32_t *fitted = calloc(1, size);
    if (!fitted)
        return VIA_NO_MEMORY("a frame");
    for (size_t row = 0; row < VIA_MIN(view->height, recorder->height); row++)
        memcpy(fitted + row * recorder->width, pixels + row * view->width,
               sizeof *pixels * VIA_MIN(view->width, recorder->width));
    via_status status = via_video_write(&recorder->video, fitted, size);
    free(fitted);
    return status;
}

static via_status add_to_video(via_recorder *recorder, const uint32_t *pixels,
                               const via_view_info *view)
{
    if (!recorder->has_video) {
        VIA_TRY(via_video_open(recorder->path, view->width, view->height, recorder->fps,
                               &recorder->video));
        recorder->has_video = true;
        recorder->width = view->width;
        recorder->height = view->height;
    }
    via_status status = write_fitted(recorder, pixels, view);
    recorder->broken |= status != VIA_OK;
    return status;
}

via_status via_recorder_add(via_recorder *recorder, via_view *view)
{
    VIA_REQUIRE(recorder);
    VIA_REQUIRE(view);
    if (!via_is_video(recorder->path)) {
        char name[PATH_MAX];
        name_picture(recorder, name);
        VIA_TRY(via_view_save_png(view, name));
        recorder->frames++;
        return VIA_OK;
    }

    const via_view_info *info = via_view_get_info(view);
    size_t size = sizeof(uint32_t) * info->width * info->height;
    uint32_t *pixels = malloc(size);
    if (!pixels)
        return VIA_NO_MEMORY("a frame");
    via_status status = via_view_read(view, pixels, size);
    if (status == VIA_OK)
        status = add_to_video(recorder, pixels, info);
    free(pixels);
    return status;
}

via_status via_recorder_destroy(via_recorder *recorder)
{
    via_status status = VIA_OK;
    if (recorder && recorder->broken)
        status = VIA_FAIL(VIA_ERROR_FILE, "'%s' was not written, because a frame failed",
                          recorder->path);
    if (recorder && recorder->has_video)
        status = via_video_close(&recorder->video, status);
    free(recorder);
    return status;
}
