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
     * for their numbers from 0. Required. */
    const char *path;
    uint32_t fps; /* of a video; default 60, or 25 for a GIF */
    uint32_t reserved;
} via_recorder_desc;

/* Whether a recorder takes such a path. */
bool via_recorder_accepts(const char *path);

/* Errors: VIA_ERROR_FILE, VIA_ERROR_OUT_OF_MEMORY. */
via_status via_recorder_create(const via_recorder_desc *desc, via_recorder **recorder);

/* Waits for the view's latest frame, and adds it. A video keeps its first frame's size, and crops
 * or pads later ones. Errors: those of via_view_read, VIA_ERROR_FILE. */
via_status via_recorder_add(via_recorder *recorder, via_view *view);

/* Waits for the video's end, and frees the recorder, after an error too. The video appears whole or
 * not at all. NULL is accepted. Errors: VIA_ERROR_FILE. */
via_status via_recorder_destroy(via_recorder *recorder);

VIA_END_C

#endif
