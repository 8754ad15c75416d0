/* Feeds an ffmpeg process, and gives up on one that makes no progress. */
#ifndef VIA_VIEW_RECORD_FFMPEG_H
#define VIA_VIEW_RECORD_FFMPEG_H

#include "os/process.h"

#include <viaduct/recorder.h>

typedef struct via_ffmpeg {
    const via_recorder_desc *desc; /* the limits of each wait */
    FILE *output;
    via_process process;
} via_ffmpeg;

/* Returns early, with VIA_OK and `process.ended` set, if ffmpeg ends. Errors: VIA_ERROR_TIMEOUT. */
via_status via_ffmpeg_send(via_ffmpeg *ffmpeg, const void *bytes, size_t size);

/* Ends its input, and waits for its end. Errors: VIA_ERROR_TIMEOUT. */
via_status via_ffmpeg_finish(via_ffmpeg *ffmpeg);

#endif
