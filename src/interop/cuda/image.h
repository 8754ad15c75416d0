/* What importing and registering need of CUDA's images. */
#ifndef VIA_INTEROP_CUDA_IMAGE_H
#define VIA_INTEROP_CUDA_IMAGE_H

#include "interop/cuda/driver.h"

/* Gives the mappings their arrays, surfaces and textures, over an image in imported memory. */
via_status via_cuda_import_image(via_compute_side *side, via_imported_memory *memory,
                                 uint64_t offset, const via_resource_info *info,
                                 via_mapping *levels);

/* The same, for the array of level `index`, or for a chain of them. */
via_status via_cuda_wrap_array(const via_cuda_driver *driver, const via_resource_info *info,
                               uint32_t index, CUarray array, via_mapping *level);
via_status via_cuda_wrap_levels(via_compute_side *side, const via_resource_info *info,
                                CUmipmappedArray chain, via_mapping *levels);

#endif
