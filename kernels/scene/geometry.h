/* Vectors, and the camera's space: x right, y down and z ahead, with the target at a depth of 1. */
#ifndef VIA_KERNELS_SCENE_GEOMETRY_H
#define VIA_KERNELS_SCENE_GEOMETRY_H

#include "kernels/overlay/canvas.h"

#ifndef __CUDACC__
#include <stdatomic.h>
#endif

/* For rare or slow paths, whose copies would crowd the common one. */
#ifdef __CUDACC__
#define VIA_OUT_OF_LINE static inline __host__ __device__ __noinline__
#else
#define VIA_OUT_OF_LINE static inline
#endif

#define VIA_GUARD_BAND 32000.0F /* samples off the picture, within which floats are fine enough */

typedef struct via_affine {
    float rows[3][4];
} via_affine;

/* A visibility buffer, and how the camera's space lands on it. Lengths are in samples. */
typedef struct via_target {
    uint64_t *keys; /* a via_key_of for each sample, or 0; the greatest is the nearest */
    int32_t width;
    int32_t height;
    float middle[2];
    float focal_length;
    float nearest;   /* the near plane's depth */
    int32_t samples; /* in a pixel, each way */
    bool orthographic;
} via_target;

VIA_ELEMENT float via_dot(via_vector a, via_vector b)
{
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

VIA_ELEMENT via_vector via_cross(via_vector a, via_vector b)
{
    return via_vector_of(a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x, 0);
}

VIA_ELEMENT via_vector via_scaled(via_vector vector, float factor)
{
    return via_vector_of(factor * vector.x, factor * vector.y, factor * vector.z,
                         factor * vector.w);
}

VIA_ELEMENT float via_component(via_vector vector, int axis)
{
    return axis == 0 ? vector.x : (axis == 1 ? vector.y : vector.z);
}

VIA_ELEMENT bool via_is_finite(via_vector vector)
{
    return fabsf(vector.x) + fabsf(vector.y) + fabsf(vector.z) < INFINITY;
}

/* A vector with no direction gives one that faces the camera. */
VIA_ELEMENT via_vector via_unit(via_vector vector)
{
    float size = fabsf(vector.x) + fabsf(vector.y) + fabsf(vector.z);
    if (!(size > 1e-36F && size < 1e36F))
        return via_vector_of(0, 0, -1, 0);
    vector = via_scaled(vector, 1 / size);
    return via_scaled(vector, via_inverse_root(via_square(vector)));
}

/* Triangles that share a vertex must project it alike, so the compiler is left no choice of what to
 * fuse. */
VIA_ELEMENT float via_multiply_add(float a, float b, float c)
{
#ifdef __CUDA_ARCH__
    return fmaf(a, b, c);
#else
    return a * b + c;
#endif
}

VIA_ELEMENT float via_affine_row(const float row[4], via_vector vector)
{
    float sum = via_multiply_add(row[3], vector.w, 0);
    sum = via_multiply_add(row[0], vector.x, sum);
    sum = via_multiply_add(row[1], vector.y, sum);
    return via_multiply_add(row[2], vector.z, sum);
}

/* `vector.w` is 1 for a point, and 0 for a direction. */
VIA_ELEMENT via_vector via_affine_apply(const via_affine *affine, via_vector vector)
{
    return via_vector_of(via_affine_row(affine->rows[0], vector),
                         via_affine_row(affine->rows[1], vector),
                         via_affine_row(affine->rows[2], vector), 0);
}

/* Samples for each unit of length, at a depth. */
VIA_ELEMENT float via_scale_at(const via_target *target, float depth)
{
    return target->orthographic ? target->focal_length : target->focal_length / depth;
}

/* Nearness falls with depth, and is linear across the picture on any plane. This function is its
 * own inverse. */
VIA_ELEMENT float via_nearness(const via_target *target, float depth)
{
    return target->orthographic ? -depth : 1 / depth;
}

/* x and y in samples, z the nearness, and w the scale. */
VIA_ELEMENT via_vector via_to_screen(const via_target *target, via_vector point)
{
    float nearness = via_nearness(target, point.z);
    float scale = target->focal_length * (target->orthographic ? 1 : nearness);
    return via_vector_of(via_multiply_add(point.x, scale, target->middle[0]),
                         via_multiply_add(point.y, scale, target->middle[1]), nearness, scale);
}

VIA_ELEMENT via_vector via_from_screen(const via_target *target, float x, float y, float depth)
{
    float length = (target->orthographic ? 1 : depth) / target->focal_length;
    return via_vector_of((x - target->middle[0]) * length, (y - target->middle[1]) * length, depth,
                         0);
}

/* `id` numbers the primitives of all items in turn. */
VIA_ELEMENT uint64_t via_key_of(float nearness, uint32_t id)
{
    uint32_t bits;
    memcpy(&bits, &nearness, sizeof bits);
    return (uint64_t)(bits >> 31 ? ~bits : bits | 1U << 31) << 32 | id;
}

VIA_ELEMENT float via_key_depth(const via_target *target, uint64_t key)
{
    uint32_t bits = (uint32_t)(key >> 32);
    bits = bits >> 31 ? bits & ~(1U << 31) : ~bits;
    float nearness;
    memcpy(&nearness, &bits, sizeof nearness);
    return key == 0 ? INFINITY : via_nearness(target, nearness);
}

VIA_ELEMENT uint64_t *via_key_at(const via_target *target, int32_t x, int32_t y)
{
    return target->keys + (y * target->width + x);
}

VIA_ELEMENT size_t via_size_of_keys(const via_target *target)
{
    return (size_t)target->width * (size_t)target->height * sizeof *target->keys;
}

VIA_ELEMENT int32_t via_least(int32_t a, int32_t b)
{
    return a < b ? a : b;
}

VIA_ELEMENT int32_t via_most(int32_t a, int32_t b)
{
    return a > b ? a : b;
}

/* Atomic, so that threads may share `*greatest`. */
VIA_ELEMENT void via_keep_greatest(uint64_t *greatest, uint64_t value)
{
#if defined(__CUDA_ARCH__)
    atomicMax((unsigned long long *)greatest, value);
#elif !defined(__CUDACC__)
    _Atomic uint64_t *shared = (_Atomic uint64_t *)greatest;
    uint64_t present = atomic_load_explicit(shared, memory_order_relaxed);
    while (value > present && !atomic_compare_exchange_weak(shared, &present, value))
        continue;
#else
    *greatest = value > *greatest ? value : *greatest;
#endif
}

#endif
