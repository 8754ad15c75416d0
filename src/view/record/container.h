/* Whether an encoder finished its file. Its exit status cannot say: ffmpeg 5.1 exits with 0 when
 * the disk fills under the trailer, and a host that reaps its children takes the status away. */
#ifndef VIA_VIEW_RECORD_CONTAINER_H
#define VIA_VIEW_RECORD_CONTAINER_H

#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>

/* Each is true if the file is whole and has that many frames. An MP4's must be H.264. */
bool via_mp4_is_complete(FILE *file, uint32_t frames);
bool via_gif_is_complete(FILE *file, uint32_t frames);

#endif
