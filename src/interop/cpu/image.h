/* Images as the CPU side has them: rows of texels in host memory. */
#ifndef VIA_INTEROP_CPU_IMAGE_H
#define VIA_INTEROP_CPU_IMAGE_H

#include "interop/sides/compute_side.h"

extern const via_image_ops via_cpu_image_ops;

#endif
