/* JPEG files, by libjpeg-turbo on the host or by nvJPEG on the GPU. */
#ifndef VIA_VIEW_WEB_JPEG_H
#define VIA_VIEW_WEB_JPEG_H

#include "view/record/fit.h"
#include "view/web/bytes.h"
#include "view/web/snapshots.h"

typedef struct via_jpeg_settings {
    int quality;      /* from 1 to 100 */
    bool full_chroma; /* 4:4:4, and otherwise 4:2:0 */
} via_jpeg_settings;

/* Replaces what `file` holds. Errors: VIA_ERROR_OUT_OF_MEMORY. */
via_status via_jpeg_encode(const via_picture *picture, via_jpeg_settings settings, via_bytes *file);

/* It belongs to one bridge, and to one thread at a time. */
typedef struct via_nvjpeg via_nvjpeg;

/* NULL unless the bridge is CUDA's, and nvJPEG is installed and starts. */
via_nvjpeg *via_nvjpeg_create(via_bridge *bridge);
void via_nvjpeg_destroy(via_nvjpeg *encoder);

/* The snapshot is finished. Only the file's bytes cross to the host. Errors: VIA_ERROR_DRIVER,
 * VIA_ERROR_TIMEOUT, VIA_ERROR_OUT_OF_MEMORY. */
via_status via_nvjpeg_encode(via_nvjpeg *encoder, const via_snapshot *snapshot,
                             via_jpeg_settings settings, via_bytes *file);

#endif
