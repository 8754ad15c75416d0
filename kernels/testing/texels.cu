#include "kernels/testing/texels.h"

namespace
{

template <class texel> __device__ void store(const via_texels_job &job, int3 at, texel value)
{
    int x = at.x * static_cast<int>(sizeof(texel));
    if (job.level.shape == VIA_SHAPE_2D)
        surf2Dwrite(value, job.level.surface, x, at.y);
    else if (job.level.shape == VIA_SHAPE_3D)
        surf3Dwrite(value, job.level.surface, x, at.y, at.z);
    else if (job.level.shape == VIA_SHAPE_ARRAY)
        surf2DLayeredwrite(value, job.level.surface, x, at.y, at.z);
    else
        surfCubemapwrite(value, job.level.surface, x, at.y, at.z);
}

template <class texel> __device__ texel fetch(const via_texels_job &job, int3 at)
{
    int x = at.x * static_cast<int>(sizeof(texel));
    if (job.level.shape == VIA_SHAPE_2D)
        return surf2Dread<texel>(job.level.surface, x, at.y);
    if (job.level.shape == VIA_SHAPE_3D)
        return surf3Dread<texel>(job.level.surface, x, at.y, at.z);
    if (job.level.shape == VIA_SHAPE_ARRAY)
        return surf2DLayeredread<texel>(job.level.surface, x, at.y, at.z);
    return surfCubemapread<texel>(job.level.surface, x, at.y, at.z);
}

__device__ float4 sample(const via_mapping &level, int3 at)
{
    float x = static_cast<float>(at.x) + 0.5F;
    float y = static_cast<float>(at.y) + 0.5F;
    if (level.shape == VIA_SHAPE_2D)
        return tex2D<float4>(level.texture, x, y);
    if (level.shape == VIA_SHAPE_3D)
        return tex3D<float4>(level.texture, x, y, static_cast<float>(at.z) + 0.5F);
    if (level.shape == VIA_SHAPE_ARRAY)
        return tex2DLayered<float4>(level.texture, x, y, at.z);

    float u = 2 * x / static_cast<float>(level.width) - 1;
    float v = 2 * y / static_cast<float>(level.width) - 1;
    const float3 faces[] = {{1, -v, -u}, {-1, -v, u}, {u, 1, v},
                            {u, -1, -v}, {u, -v, 1},  {-u, -v, -1}};
    return texCubemap<float4>(level.texture, faces[at.z].x, faces[at.z].y, faces[at.z].z);
}

template <class texel> __device__ void move_texels(const via_texels_job &job)
{
    unsigned x = blockIdx.x * blockDim.x + threadIdx.x;
    if (x >= job.level.width)
        return;

    int3 at =
        make_int3(static_cast<int>(x), static_cast<int>(blockIdx.y), static_cast<int>(blockIdx.z));
    size_t index = (size_t{blockIdx.z} * job.level.height + blockIdx.y) * job.level.width + x;
    if (job.action == VIA_TEXELS_STORE)
        store(job, at, static_cast<texel *>(job.packed)[index]);
    else if (job.action == VIA_TEXELS_FETCH)
        static_cast<texel *>(job.packed)[index] = fetch<texel>(job, at);
    else
        static_cast<float4 *>(job.packed)[index] = sample(job.level, at);
}

} // namespace

extern "C" __global__ void via_texels_rows(via_texels_job job)
{
    if (job.texel_size == sizeof(unsigned char))
        move_texels<unsigned char>(job);
    else if (job.texel_size == sizeof(unsigned short))
        move_texels<unsigned short>(job);
    else if (job.texel_size == sizeof(unsigned))
        move_texels<unsigned>(job);
    else if (job.texel_size == sizeof(uint2))
        move_texels<uint2>(job);
    else
        move_texels<uint4>(job);
}
