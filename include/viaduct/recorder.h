/* Records a view's frames as a video or as numbered pictures. The conventions in <viaduct/view.h>
 * apply. A recorder takes one call at a time, from any thread that may use the view. */
#ifndef VIADUCT_RECORDER_H
#define VIADUCT_RECORDER_H

#include <viaduct/view.h>

VIA_BEGIN_C

typedef struct via_recorder via_recorder;

typedef struct via_recorder_desc {
    size_t struct_size;
    /* Ends in .mp4 or .gif, which need ffmpeg on the PATH, or names PNG files with one %d or %04d
     * for their numbers from 0. A relative path starts from the folder that is current at creation.
     * An MP4 is H.264 in BT.709, so ffmpeg must have an encoder such as libx264. Required. */
    const char *path;
    uint32_t fps;        /* of a video; default 60, or 25 for a GIF */
    uint32_t timeout_ms; /* how long ffmpeg may take no input and write nothing; default 120000 */
    /* Lets Ctrl-C end a wait sooner. Once ffmpeg has been idle for 3 seconds, the waiting thread
     * calls it ten times a second, and true is like the time limit. It must not call the recorder.
     */
    bool (*should_cancel)(void *user);
    void *user;
} via_recorder_desc;

/* Whether the path names a video or numbered pictures. A %d in the name of a folder that exists is
 * only part of that name. */
VIA_VIEW_EXPORT bool via_recorder_accepts(const char *path);

/* Pictures under another format's ending, such as %d.jpg, are refused.
 * Errors: VIA_ERROR_FILE, VIA_ERROR_OUT_OF_MEMORY. */
VIA_VIEW_EXPORT via_status via_recorder_create(const via_recorder_desc *desc,
                                               via_recorder **recorder);

/* Adds the view's latest frame, as via_recorder_capture and then via_recorder_flush would. After a
 * video's first frame, ffmpeg gets each in the following add or flush, so that it encodes while the
 * GPU draws. Errors: theirs. */
VIA_VIEW_EXPORT via_status via_recorder_add(via_recorder *recorder, via_view *view);

/* Waits for the view's latest frame, and keeps a copy, which must be flushed before the next. It
 * waits for neither ffmpeg nor the disk, so it is the half to call in a preview's visitor, whose
 * thread all previews share. Errors: those of via_view_read, VIA_ERROR_OUT_OF_MEMORY. */
VIA_VIEW_EXPORT via_status via_recorder_capture(via_recorder *recorder, via_view *view);

/* Writes the captured frame, if there is one, from any thread. A video keeps its first frame's
 * size, and scales later ones to fit. ffmpeg is a child process, which the host may reap or ignore.
 * If it fails or reaches the time limit, it is killed, and later calls repeat the error.
 * Errors: VIA_ERROR_FILE, VIA_ERROR_TIMEOUT, VIA_ERROR_OUT_OF_MEMORY. */
VIA_VIEW_EXPORT via_status via_recorder_flush(via_recorder *recorder);

/* Flushes, waits for the video's end, and frees the recorder, after an error too. The video appears
 * with every frame or not at all. NULL is accepted. Errors: those of via_recorder_flush. */
VIA_VIEW_EXPORT via_status via_recorder_destroy(via_recorder *recorder);

VIA_END_C

#endif
