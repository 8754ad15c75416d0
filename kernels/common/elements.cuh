/* Runs a job's function on each of its elements, one to a thread. */
#ifndef VIA_KERNELS_COMMON_ELEMENTS_CUH
#define VIA_KERNELS_COMMON_ELEMENTS_CUH

#include "kernels/common/launch.cuh"

template <auto element, class Job, class Index>
static __global__ void via_run_element(const __grid_constant__ Job job, Index count)
{
    Index index = Index{blockIdx.x} * blockDim.x + threadIdx.x;
    if (index < count)
        element(&job, index);
}

template <auto element, class Job, class Index>
static void via_run_elements(const Job &job, Index count, via_stream stream,
                             unsigned block_size = 256)
{
    if (count != 0)
        via_run_element<element><<<via_blocks_for(count, block_size), block_size, 0,
                                   static_cast<cudaStream_t>(stream)>>>(job, count);
}

#endif
