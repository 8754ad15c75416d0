/* A video file, which ffmpeg encodes from raw frames. */
#ifndef VIA_VIEW_RECORD_VIDEO_H
#define VIA_VIEW_RECORD_VIDEO_H

#include "kit/file_name.h"
#include "os/output_file.h"
#include "view/record/ffmpeg.h"
#include "view/record/fit.h"

typedef struct via_video {
    const via_recorder_desc *desc;
    via_file_format format;
    via_output_file file;
    via_ffmpeg ffmpeg;
    uint32_t frames;
    via_picture fitted; /* of the first frame's size; it has pixels once a frame has another */
    via_status failure;
    char failure_message[VIA_MESSAGE_SIZE];
} via_video;

/* `desc` must have its defaults filled in, and outlive the video. After a failure there is nothing
 * to close. */
via_status via_video_open(const via_recorder_desc *desc, via_video *video);

/* The first frame starts ffmpeg. Once that has failed, every later call gives the same error. */
via_status via_video_write(via_video *video, const via_picture *frame);

/* Keeps the file if it has frames, and ffmpeg finishes all of them. */
via_status via_video_close(via_video *video);

#endif
