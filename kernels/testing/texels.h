/* A kernel for the conformance cases: it moves a mapped level's texels to or from packed memory. */
#ifndef VIA_KERNELS_TESTING_TEXELS_H
#define VIA_KERNELS_TESTING_TEXELS_H

#include <viaduct/image.h>

VIA_BEGIN_C

typedef enum via_texel_action {
    VIA_TEXELS_STORE,
    VIA_TEXELS_FETCH,
    VIA_TEXELS_SAMPLE, /* CUDA only: four floats for each texel, through the texture object */
} via_texel_action;

typedef struct via_texel_job {
    via_mapping level;
    uint32_t texel_size;
    via_texel_action action;
    void *packed;
} via_texel_job;

/* The bridge's context is current. */
via_status via_texels_cuda(const via_texel_job *job, via_stream stream);

/* A via_host_function whose arguments are a via_texel_job. */
void via_texels_cpu(const void *arguments);

VIA_END_C

#endif
