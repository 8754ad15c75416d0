#include "view/record/video.h"

#include "base/text.h"
#include "view/record/container.h"

#include <stdlib.h>
#include <string.h>

#define MOST_ARGUMENTS 40

/* Players want even sizes and 4:2:0, and assume BT.709 where ffmpeg would convert to BT.601. */
static const char playable[] =
    "pad=ceil(iw/2)*2:ceil(ih/2)*2,scale=out_color_matrix=bt709:out_range=tv,format=yuv420p,"
    "setparams=range=tv:colorspace=bt709:color_primaries=bt709:color_trc=bt709";

/* A palette for each frame lets a GIF stream. */
static const char palette[] =
    "split[a][b];[a]palettegen=stats_mode=single[p];[b][p]paletteuse=new=1";

/* "h264" takes libx264, or else another encoder of that codec, which gets a bit rate in place of
 * the quality. Left to itself, ffmpeg would fall back to a codec that browsers cannot play. */
#define H264 "-c:v", "h264", "-crf", "18", "-b:v", "20M"

/* Older versions of ffmpeg take the tags from these options, and newer ones from the filter. */
#define BT709_TAGS                                                                                 \
    "-color_range", "tv", "-colorspace", "bt709", "-color_primaries", "bt709", "-color_trc", "bt709"

static const struct encoding {
    const char *arguments[22];
    bool (*is_complete)(FILE *file, uint32_t frames);
} encodings[] = {
    [VIA_FILE_MP4] = {{"-vf", playable, H264, BT709_TAGS, "-movflags", "+faststart", "-f", "mp4"},
                      via_mp4_is_complete},
    [VIA_FILE_GIF] = {{"-vf", palette, "-f", "gif"}, via_gif_is_complete},
};

via_status via_video_open(const via_recorder_desc *desc, via_video *video)
{
    *video = (via_video){.desc = desc, .format = via_file_picture_format(desc->path)};
    VIA_TRY(via_file_check_format(desc->path, video->format));
    return via_output_open(desc->path, &video->file);
}

static via_status start_encoder(via_video *video, const via_picture *first)
{
    char size[32];
    char rate[16];
    char output[VIA_PATH_SIZE];
    VIA_FORMAT(size, "%ux%u", first->width, first->height);
    VIA_FORMAT(rate, "%u", video->desc->fps);
    VIA_FORMAT(output, "file:%s", via_process_output_path(video->file.stream));
    const char *arguments[MOST_ARGUMENTS] = {
        "ffmpeg", "-y",          "-loglevel", "error",      "-f", "rawvideo", "-pixel_format",
        "rgba",   "-video_size", size,        "-framerate", rate, "-i",       "pipe:0"};
    size_t count = 0;
    while (arguments[count])
        count++;
    for (const char *const *next = encodings[video->format].arguments; *next; next++)
        arguments[count++] = *next;
    arguments[count] = output;

    video->fitted = (via_picture){.width = first->width, .height = first->height};
    video->ffmpeg = (via_ffmpeg){.desc = video->desc, .output = video->file.stream};
    int error = via_process_start(&video->ffmpeg.process, arguments, video->file.stream);
    if (error == 0)
        return VIA_OK;
    return VIA_FAIL(VIA_ERROR_FILE,
                    "'%s' needs ffmpeg, which did not start (%s); install it, or record numbered "
                    "pictures, such as 'frame%%04d.png'",
                    video->file.path, strerror(error));
}

/* ffmpeg writes nothing until it has opened an encoder. */
static via_status report_encoder_failure(const via_video *video)
{
    const char *advice =
        video->format == VIA_FILE_MP4 && via_file_inspect_stream(video->file.stream).size == 0
            ? "; an .mp4 needs room on the disk and an ffmpeg with an H.264 "
              "encoder, such as libx264 or libopenh264; a .gif needs no such encoder"
            : "";

    const char *log = video->ffmpeg.process.log;
    const char *cause = log[0] ? log : "it left the video incomplete, without saying why";
    return VIA_FAIL(VIA_ERROR_FILE, "ffmpeg could not write '%s': %.*s%s", video->file.path,
                    (int)strcspn(cause, "\n"), cause, advice);
}

static via_status send_frame(via_video *video, const via_picture *frame)
{
    via_status status = via_ffmpeg_send(&video->ffmpeg, frame->rgba, via_picture_size(frame));
    if (status == VIA_OK && video->ffmpeg.process.ended)
        status = report_encoder_failure(video);
    if (status == VIA_OK) {
        video->frames++;
        return VIA_OK;
    }

    video->failure = status;
    VIA_FORMAT(video->failure_message, "%s", via_error_message());
    (void)via_process_stop(&video->ffmpeg.process);
    return status;
}

static via_status repeat_failure(const via_video *video)
{
    return video->failure == VIA_OK ? VIA_OK
                                    : VIA_FAIL(video->failure, "%s", video->failure_message);
}

via_status via_video_write(via_video *video, const via_picture *frame)
{
    VIA_TRY(repeat_failure(video));
    if (video->frames == 0)
        VIA_TRY(start_encoder(video, frame));

    via_picture *fitted = &video->fitted;
    if (frame->width == fitted->width && frame->height == fitted->height)
        return send_frame(video, frame);

    if (!fitted->rgba)
        fitted->rgba = malloc(via_picture_size(fitted));
    if (!fitted->rgba)
        return VIA_NO_MEMORY("a frame");
    via_picture_fit(frame, fitted);
    return send_frame(video, fitted);
}

static via_status finish(via_video *video)
{
    via_status status = via_ffmpeg_finish(&video->ffmpeg);
    bool exited_well = via_process_stop(&video->ffmpeg.process);
    VIA_TRY(status);
    if (!exited_well || !encodings[video->format].is_complete(video->file.stream, video->frames))
        return report_encoder_failure(video);
    return VIA_OK;
}

via_status via_video_close(via_video *video)
{
    free(video->fitted.rgba);
    if (video->failure == VIA_OK && video->frames != 0)
        return via_output_close(&video->file, finish(video));

    (void)via_output_close(&video->file, VIA_ERROR_FILE);
    return repeat_failure(video);
}
