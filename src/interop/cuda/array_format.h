/* Formats and shapes, in CUDA's words. */
#ifndef VIA_INTEROP_CUDA_ARRAY_FORMAT_H
#define VIA_INTEROP_CUDA_ARRAY_FORMAT_H

#include "interop/cuda/driver.h"

/* For a chain of so many levels. A planar image is described by its first plane. */
CUDA_ARRAY3D_DESCRIPTOR via_cuda_array_desc(const via_resource_info *info, uint32_t levels);

/* Whether CUDA itself knows the array to hold compressed blocks. It then has no surface. */
bool via_cuda_array_is_compressed(const CUDA_ARRAY3D_DESCRIPTOR *array);

/* How a texture decodes an array of integers that hold the format's blocks. */
CUresourceViewFormat via_cuda_block_view(via_format format);

/* Refuses an array of the driver's choosing whose elements are not the size that `format` has. */
via_status via_cuda_check_elements(const CUDA_ARRAY3D_DESCRIPTOR *array, via_format format);

#endif
