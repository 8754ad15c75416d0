#include "view/web/jpeg.h"

#include "base/common.h"

#include <turbojpeg.h>

via_status via_jpeg_encode(const via_picture *picture, via_jpeg_settings settings, via_bytes *file)
{
    int width = (int)picture->width;
    int height = (int)picture->height;
    int sampling = settings.full_chroma ? TJSAMP_444 : TJSAMP_420;
    unsigned long size = tjBufSize(width, height, sampling);
    via_bytes_clear(file);
    uint8_t *bytes = via_bytes_extend(file, size);
    tjhandle encoder = bytes ? tjInitCompress() : NULL;
    if (!encoder)
        return VIA_NO_MEMORY("a JPEG");

    int result = tjCompress2(encoder, picture->rgba, width, 0, height, TJPF_RGBX, &bytes, &size,
                             sampling, settings.quality, TJFLAG_NOREALLOC);
    (void)tjDestroy(encoder);
    file->size = size;
    return result == 0 ? VIA_OK : VIA_NO_MEMORY("a JPEG");
}
