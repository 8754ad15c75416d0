#include "kernels/testing/texels.h"

#include <string.h>

void via_texels_cpu(const void *arguments)
{
    const via_texel_job *job = arguments;
    size_t size = (size_t)job->level.width * job->texel_size;
    char *packed = job->packed;

    for (size_t z = 0; z < job->level.depth; z++) {
        for (size_t y = 0; y < job->level.height; y++, packed += size) {
            char *row =
                (char *)job->level.pointer + z * job->level.slice_pitch + y * job->level.row_pitch;
            if (job->action == VIA_TEXELS_STORE)
                memcpy(row, packed, size);
            else
                memcpy(packed, row, size);
        }
    }
}
