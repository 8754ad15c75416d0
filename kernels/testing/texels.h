/* A kernel for the conformance cases: it moves a mapped level's texels to or from packed memory. */
#ifndef VIA_KERNELS_TESTING_TEXELS_H
#define VIA_KERNELS_TESTING_TEXELS_H

#include "kernels/common/kernel.h"

#include <viaduct/image.h>

typedef enum via_texel_action {
    VIA_TEXELS_STORE,
    VIA_TEXELS_FETCH,
    VIA_TEXELS_SAMPLE, /* CUDA only: four floats for each texel, through the texture object */
} via_texel_action;

typedef struct via_texels_job {
    via_mapping level;
    uint32_t texel_size;
    via_texel_action action;
    void *packed;
} via_texels_job;

extern const via_kernel via_texels_kernel;

#endif
