/* Runs a job's function on each of its elements, one to a thread. */
#ifndef VIA_KERNELS_COMMON_ELEMENTS_CUH
#define VIA_KERNELS_COMMON_ELEMENTS_CUH

template <auto element, class Job, class Index>
static __device__ void via_run_element(const Job &job, Index count)
{
    Index index = Index{blockIdx.x} * blockDim.x + threadIdx.x;
    if (index < count)
        element(&job, index);
}

#endif
