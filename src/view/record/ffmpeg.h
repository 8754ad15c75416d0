/* An ffmpeg process that reads from a socket and writes a file that we hold open. When our process
 * dies, the socket closes and ffmpeg ends. */
#ifndef VIA_VIEW_RECORD_FFMPEG_H
#define VIA_VIEW_RECORD_FFMPEG_H

#include "base/common.h"

#include <viaduct/recorder.h>

#include <sys/types.h>

/* The output file, as ffmpeg's arguments must name it. */
#define VIA_FFMPEG_OUTPUT "file:/proc/self/fd/3"

typedef struct via_ffmpeg {
    const via_recorder_desc *desc; /* the limits of each wait */
    pid_t process;                 /* or 0 */
    int socket;                    /* its standard input, output and error */
    int output;
    bool ended;                     /* it has closed the socket */
    char log[VIA_MESSAGE_SIZE / 2]; /* the start of what it printed */
} via_ffmpeg;

/* `desc` and `output` must outlive the process. Returns an errno value, or 0. */
int via_ffmpeg_start(const char *const *arguments, int output, const via_recorder_desc *desc,
                     via_ffmpeg *ffmpeg);

/* Returns early, with VIA_OK and `ended` set, if ffmpeg ends. Errors: VIA_ERROR_TIMEOUT. */
via_status via_ffmpeg_send(via_ffmpeg *ffmpeg, const void *bytes, size_t size);

/* Ends its input, and waits for its end. Errors: VIA_ERROR_TIMEOUT. */
via_status via_ffmpeg_finish(via_ffmpeg *ffmpeg);

/* Kills it unless it has ended, and reaps it. False if its exit status is known, and is a failure.
 * One that was never started, or was stopped before, is accepted. */
bool via_ffmpeg_stop(via_ffmpeg *ffmpeg);

#endif
