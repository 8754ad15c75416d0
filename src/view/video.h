/* A video file, encoded by an ffmpeg process that reads raw frames from a socket. */
#ifndef VIA_VIEW_VIDEO_H
#define VIA_VIEW_VIDEO_H

#include "support/output_file.h"

#include <sys/types.h>

typedef struct via_video {
    via_output_file file;
    FILE *complaints; /* ffmpeg's standard error */
    pid_t process;
    int socket;
} via_video;

/* Whether the path's ending names a kind of video. */
bool via_is_video(const char *path);

/* After a failure there is nothing to close. */
via_status via_video_open(const char *path, uint32_t width, uint32_t height, uint32_t fps,
                          via_video *video);
via_status via_video_write(via_video *video, const void *pixels, size_t size);

/* Keeps the file if `status` is VIA_OK and ffmpeg finishes it. Returns the final status. */
via_status via_video_close(via_video *video, via_status status);

#endif
