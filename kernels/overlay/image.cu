#include "kernels/overlay/image.h"

#include "kernels/overlay/tiles.cuh"

via_status via_image_cuda(const via_image_job *job, via_stream stream)
{
    via_paint_tiles<via_image_job, via_image_paint>(*job, stream);
    return via_check_launches("the viewer's image");
}
