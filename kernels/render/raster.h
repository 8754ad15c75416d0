/* The compute rasteriser: points to finished pixels, on either compute side. */
#ifndef VIA_KERNELS_RENDER_RASTER_H
#define VIA_KERNELS_RENDER_RASTER_H

#include "kernels/render/glow.h"
#include "kernels/render/relief.h"
#include "kernels/render/spheres.h"

VIA_BEGIN_C

typedef struct via_raster_job {
    via_point_style style;
    const via_point *points;
    uint64_t count;
    void *scratch; /* via_plan_glow's texels; each job overwrites it */
    uint32_t *pixels;
    const via_vector *light; /* for glowing: what is there before the points; may be NULL */
} via_raster_job;

/* The bridge's context is current. */
via_status via_raster_cuda(const via_raster_job *job, via_stream stream);

/* A via_host_function whose arguments are a via_raster_job. */
void via_raster_cpu(const void *arguments);

VIA_END_C

#endif
