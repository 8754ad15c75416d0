#include "kernels/render/raster.h"

#include <stdatomic.h>

static void add_light(via_vector *texel, via_vector light)
{
#pragma omp atomic
    texel->x += light.x;
#pragma omp atomic
    texel->y += light.y;
#pragma omp atomic
    texel->z += light.z;
}

static void keep_nearest(_Atomic uint64_t *pixel, uint64_t key)
{
    uint64_t present = atomic_load_explicit(pixel, memory_order_relaxed);
    while (key > present && !atomic_compare_exchange_weak(pixel, &present, key))
        continue;
}

static void splat(const via_raster_draw_job *job, via_point point)
{
    via_footprint covered;
    if (!via_project(&job->style, point, &covered))
        return;

    for (int32_t y = covered.top; y <= covered.bottom; y++) {
        for (int32_t x = covered.left; x <= covered.right; x++) {
            int32_t pixel = y * job->style.width + x;
            if (job->style.blend == VIA_BLEND_GLOW)
                add_light(job->framebuffer.light + pixel,
                          via_point_light(&job->style, covered.depth, point.colour));
            else
                keep_nearest((_Atomic uint64_t *)job->framebuffer.depth + pixel,
                             via_depth_key(&job->style, covered.depth, point.colour));
        }
    }
}

static void splat_sphere(const via_raster_draw_job *job, via_point point)
{
    via_sphere sphere;
    if (!via_place_sphere(&job->style, point, &sphere))
        return;

    for (int32_t y = sphere.bounds.top; y < sphere.bounds.bottom; y++) {
        _Atomic uint64_t *row =
            (_Atomic uint64_t *)job->framebuffer.depth + (ptrdiff_t)y * job->style.width;
        for (int32_t x = sphere.bounds.left; x < sphere.bounds.right; x++) {
            if (via_sphere_may_show(&job->style, &sphere,
                                    atomic_load_explicit(row + x, memory_order_relaxed)))
                keep_nearest(row + x, via_sphere_key(&job->style, &sphere, x, y));
        }
    }
}

VIA_VECTORISED static void run_glow_row(const via_raster_resolve_job *job, via_glow_pass pass,
                                        int32_t y)
{
    int32_t width = via_glow_output(&pass).width;
    uint32_t *pixels = job->pixels + (size_t)y * (size_t)width;

    for (int32_t x = 0; x < width; x++) {
        if (pass.action == VIA_GLOW_RESOLVE)
            pixels[x] = via_glow_resolve(job->framebuffer.light, &pass, x, y);
        else
            via_glow_blur(job->framebuffer.light, &pass, x, y);
    }
}

static void run_glow(const via_raster_resolve_job *job)
{
    via_glow_plan plan = via_plan_glow(job->style.width, job->style.height);
    for (int pass = 0; pass < VIA_GLOW_PASSES; pass++) {
        int32_t height = via_glow_output(&plan.passes[pass]).height;
#pragma omp parallel for
        for (int32_t y = 0; y < height; y++)
            run_glow_row(job, plan.passes[pass], y);
    }
}

void via_raster_clear_cpu(const void *arguments)
{
    const via_raster_clear_job *job = arguments;
    const via_framebuffer *target = &job->framebuffer;
    size_t pixels = (size_t)target->width * (size_t)target->height;
    if (target->depth)
        memset(target->depth, 0, pixels * sizeof *target->depth);
    if (target->light && job->light)
        memcpy(target->light, job->light, pixels * sizeof *target->light);
    else if (target->light)
        memset(target->light, 0, pixels * sizeof *target->light);
}

void via_raster_draw_cpu(const void *arguments)
{
    const via_raster_draw_job *job = arguments;
#pragma omp parallel for
    for (uint64_t i = 0; i < job->count; i++)
        (job->style.blend == VIA_BLEND_SPHERES ? splat_sphere : splat)(job, job->points[i]);
}

void via_raster_resolve_cpu(const void *arguments)
{
    const via_raster_resolve_job *job = arguments;
    if (job->style.blend == VIA_BLEND_GLOW) {
        run_glow(job);
        return;
    }

#pragma omp parallel for
    for (int32_t y = 0; y < job->style.height; y++) {
        for (int32_t x = 0; x < job->style.width; x++)
            job->pixels[y * job->style.width + x] =
                via_resolve_depth(&job->style, job->framebuffer.depth, x, y);
    }
}
