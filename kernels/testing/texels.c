#include "kernels/testing/texels.h"

#include "generated/texels_fatbin.h"
#include "kernels/common/cuda_launch.h"

#include <string.h>

static void run_on_cpu(const void *arguments)
{
    const via_texels_job *job = arguments;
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

static via_cuda_library library = {.fatbin = texels_fatbin};
static via_cuda_function rows = {&library, "via_texels_rows", NULL};

static via_status run_on_cuda(const void *arguments, via_stream stream)
{
    const via_texels_job *job = arguments;
    const uint32_t block_size = 128;
    via_cuda_shape shape = via_cuda_elements(job->level.width, block_size);
    shape.grid[1] = job->level.height;
    shape.grid[2] = job->level.depth;
    return VIA_CUDA_LAUNCH(&rows, shape, stream, job);
}

const via_kernel via_texels_kernel = {"moving texels", run_on_cpu, run_on_cuda};
