/* Takes the place of cuda_launch.c in a build without CUDA, where no bridge reaches it. */
#include "kernels/common/cuda_launch.h"

static via_status refuse(void)
{
    return VIA_FAIL(VIA_ERROR_NO_CUDA, "this build has no CUDA");
}

/* NOLINTBEGIN(readability-non-const-parameter) */
via_status via_cuda_launch(via_cuda_function *function, via_cuda_shape shape, via_stream stream,
                           const void *const *arguments)
{
    (void)function, (void)shape, (void)stream, (void)arguments;
    return refuse();
}

via_status via_cuda_copy(void *to, const void *from, size_t size, via_stream stream)
{
    (void)to, (void)from, (void)size, (void)stream;
    return refuse();
}

via_status via_cuda_count_multiprocessors(uint32_t *count)
{
    (void)count;
    return refuse();
}

via_status via_cuda_create_priority_stream(via_stream *stream)
{
    (void)stream;
    return refuse();
}
/* NOLINTEND(readability-non-const-parameter) */
