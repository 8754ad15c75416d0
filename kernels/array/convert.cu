#include "kernels/array/convert.h"

namespace
{

template <class texel> __device__ void store(const via_mapping &image, int3 at, texel value)
{
    if (image.shape == VIA_SHAPE_2D)
        surf2Dwrite(value, image.surface, at.x, at.y);
    else if (image.shape == VIA_SHAPE_3D)
        surf3Dwrite(value, image.surface, at.x, at.y, at.z);
    else if (image.shape == VIA_SHAPE_ARRAY)
        surf2DLayeredwrite(value, image.surface, at.x, at.y, at.z);
    else
        surfCubemapwrite(value, image.surface, at.x, at.y, at.z);
}

template <class texel> __device__ texel fetch(const via_mapping &image, int3 at)
{
    if (image.shape == VIA_SHAPE_2D)
        return surf2Dread<texel>(image.surface, at.x, at.y);
    if (image.shape == VIA_SHAPE_3D)
        return surf3Dread<texel>(image.surface, at.x, at.y, at.z);
    if (image.shape == VIA_SHAPE_ARRAY)
        return surf2DLayeredread<texel>(image.surface, at.x, at.y, at.z);
    return surfCubemapread<texel>(image.surface, at.x, at.y, at.z);
}

/* Moves one texel between the surface and `bytes`. A surface's x counts bytes. */
template <class texel> __device__ void move_as(const via_convert_job &job, int3 at, char *bytes)
{
    texel value;
    at.x *= static_cast<int>(sizeof value);
    if (job.to_array) {
        value = fetch<texel>(job.image, at);
        memcpy(bytes, &value, sizeof value);
    } else {
        memcpy(&value, bytes, sizeof value);
        store(job.image, at, value);
    }
}

__device__ void move(const via_convert_job &job, int3 at, char *bytes)
{
    size_t size = job.image_channels * via_scalar_size(job.image_type);
    if (size == sizeof(unsigned char))
        move_as<unsigned char>(job, at, bytes);
    else if (size == sizeof(unsigned short))
        move_as<unsigned short>(job, at, bytes);
    else if (size == sizeof(unsigned))
        move_as<unsigned>(job, at, bytes);
    else if (size == sizeof(uint2))
        move_as<uint2>(job, at, bytes);
    else
        move_as<uint4>(job, at, bytes);
}

} // namespace

extern "C" __global__ void via_convert(const __grid_constant__ via_convert_job job)
{
    uint64_t index = uint64_t{blockIdx.x} * VIA_CONVERT_THREADS + threadIdx.x;
    if (index >= via_convert_count(&job))
        return;

    uint64_t row = index / job.image.width;
    int3 at = make_int3(static_cast<int>(index % job.image.width),
                        static_cast<int>(row % job.image.height),
                        static_cast<int>(row / job.image.height));
    alignas(uint4) char texel[sizeof(uint4)];
    if (job.to_array)
        move(job, at, texel);
    via_convert_texel(&job, at.x, at.y, at.z, texel);
    if (!job.to_array)
        move(job, at, texel);
}
