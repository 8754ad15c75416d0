#include "kernels/array/convert.h"

void via_convert_cpu(const void *arguments)
{
    const via_convert_job *job = arguments;
    const via_mapping *image = &job->image;
    size_t texel_size = job->image_channels * via_scalar_size(job->image_type);

    for (uint32_t z = 0; z < image->depth; z++) {
        for (uint32_t y = 0; y < image->height; y++) {
            char *row = (char *)image->pointer + z * image->slice_pitch + y * image->row_pitch;
            for (uint32_t x = 0; x < image->width; x++)
                via_convert_texel(job, x, y, z, row + x * texel_size);
        }
    }
}
