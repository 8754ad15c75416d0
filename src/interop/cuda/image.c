/* Images as CUDA has them: arrays, with a surface and a texture object for each level. */
#include "interop/cuda/driver.h"

#include "base/common.h"
#include "generated/convert_fatbin.h"
#include "interop/sides/module_loader.h"
#include "kernels/array/convert.h"

#define ZEROS_SIZE ((size_t)4 << 20) /* several of the longest rows */

static CUarray_format array_format(const via_format_info *format)
{
    uint32_t bytes = format->texel_size / format->channels;
    if (format->type == VIA_CHANNEL_FLOAT || format->type == VIA_CHANNEL_DEPTH)
        return bytes == 2 ? CU_AD_FORMAT_HALF : CU_AD_FORMAT_FLOAT;

    bool is_signed = format->type == VIA_CHANNEL_SINT;
    if (bytes == 1)
        return is_signed ? CU_AD_FORMAT_SIGNED_INT8 : CU_AD_FORMAT_UNSIGNED_INT8;
    if (bytes == 2)
        return is_signed ? CU_AD_FORMAT_SIGNED_INT16 : CU_AD_FORMAT_UNSIGNED_INT16;
    return is_signed ? CU_AD_FORMAT_SIGNED_INT32 : CU_AD_FORMAT_UNSIGNED_INT32;
}

CUDA_ARRAY3D_DESCRIPTOR via_cuda_array_desc(const via_resource_info *info)
{
    const via_format_info *format = via_format_get_info(info->format);
    return (CUDA_ARRAY3D_DESCRIPTOR){
        .Width = info->width,
        .Height = info->height,
        .Depth = info->shape == VIA_SHAPE_2D ? 0 : info->depth,
        .Format = array_format(format),
        .NumChannels = format->channels,
        .Flags = CUDA_ARRAY3D_SURFACE_LDST |
                 (info->shape == VIA_SHAPE_ARRAY ? CUDA_ARRAY3D_LAYERED : 0U) |
                 (info->shape == VIA_SHAPE_CUBE ? CUDA_ARRAY3D_CUBEMAP : 0U),
    };
}

static via_status check(via_compute_side *side, const via_resource_info *info)
{
#define LIMIT(name) CU_DEVICE_ATTRIBUTE_MAXIMUM_##name
    static const CUdevice_attribute limits[][3] = {
        [VIA_SHAPE_2D] = {LIMIT(TEXTURE2D_MIPMAPPED_WIDTH), LIMIT(TEXTURE2D_MIPMAPPED_HEIGHT)},
        [VIA_SHAPE_3D] = {LIMIT(SURFACE3D_WIDTH), LIMIT(SURFACE3D_HEIGHT), LIMIT(SURFACE3D_DEPTH)},
        [VIA_SHAPE_ARRAY] = {LIMIT(SURFACE2D_LAYERED_WIDTH), LIMIT(SURFACE2D_LAYERED_HEIGHT),
                             LIMIT(SURFACE2D_LAYERED_LAYERS)},
        [VIA_SHAPE_CUBE] = {LIMIT(SURFACECUBEMAP_WIDTH), LIMIT(SURFACECUBEMAP_WIDTH)},
    };
#undef LIMIT
    const via_cuda_side *cuda = (via_cuda_side *)side;
    const uint32_t extent[] = {info->width, info->height, info->depth};

    for (size_t axis = 0; axis < 3 && limits[info->shape][axis] != 0; axis++) {
        int limit = 0;
        VIA_TRY(VIA_CUDA(&cuda->driver, cuDeviceGetAttribute, &limit, limits[info->shape][axis],
                         cuda->device));
        if (extent[axis] > (uint32_t)limit)
            return VIA_FAIL(VIA_ERROR_OUT_OF_RANGE, "CUDA allows an extent of %d there, not %u",
                            limit, extent[axis]);
    }
    return VIA_OK;
}

via_status via_cuda_wrap_array(const via_cuda_driver *driver, via_format format, CUarray array,
                               via_mapping *level)
{
    via_channel_type type = via_format_get_info(format)->type;
    CUDA_RESOURCE_DESC resource = {.resType = CU_RESOURCE_TYPE_ARRAY, .res.array.hArray = array};
    CUDA_TEXTURE_DESC sampling = {
        .addressMode = {CU_TR_ADDRESS_MODE_CLAMP, CU_TR_ADDRESS_MODE_CLAMP,
                        CU_TR_ADDRESS_MODE_CLAMP},
        .flags =
            (type == VIA_CHANNEL_UINT || type == VIA_CHANNEL_SINT ? CU_TRSF_READ_AS_INTEGER : 0U) |
            (type == VIA_CHANNEL_SRGB ? CU_TRSF_SRGB : 0U),
    };
    CUsurfObject surface = 0;
    CUtexObject texture = 0;

    level->array = array;
    VIA_TRY(VIA_CUDA(driver, cuSurfObjectCreate, &surface, &resource));
    level->surface = surface;
    VIA_TRY(VIA_CUDA(driver, cuTexObjectCreate, &texture, &resource, &sampling, NULL));
    level->texture = texture;
    return VIA_OK;
}

via_status via_cuda_wrap_levels(via_compute_side *side, const via_resource_info *info,
                                CUmipmappedArray chain, via_mapping *levels)
{
    const via_cuda_driver *driver = via_cuda_of(side);
    for (uint32_t index = 0; index < info->levels; index++) {
        CUarray array = NULL;
        levels[index].mipmapped_array = chain;
        VIA_TRY(VIA_CUDA(driver, cuMipmappedArrayGetLevel, &array, chain, index));
        VIA_TRY(via_cuda_wrap_array(driver, info->format, array, &levels[index]));
    }
    return VIA_OK;
}

static via_status create(via_compute_side *side, const via_resource_info *info, via_mapping *levels)
{
    CUDA_ARRAY3D_DESCRIPTOR desc = via_cuda_array_desc(info);
    CUmipmappedArray chain = NULL;
    VIA_TRY(VIA_CUDA(via_cuda_of(side), cuMipmappedArrayCreate, &chain, &desc, info->levels));
    return via_cuda_wrap_levels(side, info, chain, levels);
}

static void destroy(via_compute_side *side, const via_resource_info *info, via_mapping *levels,
                    bool owned)
{
    const via_cuda_driver *driver = via_cuda_of(side);
    CUmipmappedArray chain = levels->mipmapped_array;

    for (via_mapping *level = levels; level < levels + via_mapping_count(info); level++) {
        if (level->surface)
            (void)driver->cuSurfObjectDestroy(level->surface);
        if (level->texture)
            (void)driver->cuTexObjectDestroy(level->texture);
        level->surface = level->texture = 0;
        level->array = level->mipmapped_array = NULL;
    }
    if (chain && owned)
        (void)driver->cuMipmappedArrayDestroy(chain);
}

/* CUDA has no memset for arrays, so zeros are copied in, as many rows at a time as there are. */
static via_status zero(via_compute_side *side, const via_level *level, const via_mapping *image,
                       via_stream stream)
{
    via_cuda_side *cuda = (via_cuda_side *)side;
    if (!cuda->zeros)
        VIA_TRY(side->ops->memory_create(side, ZEROS_SIZE, &cuda->zeros));
    VIA_TRY(side->ops->memory_zero(side, cuda->zeros, VIA_MIN(level->size, ZEROS_SIZE), stream));

    size_t rows = VIA_MIN(ZEROS_SIZE / level->row_size, level->height);
    size_t slices = VIA_MAX(ZEROS_SIZE / (level->row_size * level->height), 1);
    CUDA_MEMCPY3D copy = {
        .srcMemoryType = CU_MEMORYTYPE_DEVICE,
        .srcDevice = (CUdeviceptr)cuda->zeros,
        .srcPitch = level->row_size,
        .srcHeight = rows,
        .dstMemoryType = CU_MEMORYTYPE_ARRAY,
        .dstArray = image->array,
        .WidthInBytes = level->row_size,
    };
    for (copy.dstZ = 0; copy.dstZ < level->depth; copy.dstZ += slices) {
        for (copy.dstY = 0; copy.dstY < level->height; copy.dstY += rows) {
            copy.Depth = VIA_MIN(slices, level->depth - copy.dstZ);
            copy.Height = VIA_MIN(rows, level->height - copy.dstY);
            VIA_TRY(VIA_CUDA(&cuda->driver, cuMemcpy3DAsync, &copy, stream));
        }
    }
    return VIA_OK;
}

static via_status copy(via_compute_side *side, const via_level *level, const via_mapping *image,
                       via_texel_copy how, via_stream stream)
{
    CUmemorytype packed = how.on_host ? CU_MEMORYTYPE_HOST : CU_MEMORYTYPE_DEVICE;
    CUDA_MEMCPY3D copy = {
        .srcMemoryType = how.to_packed ? CU_MEMORYTYPE_ARRAY : packed,
        .dstMemoryType = how.to_packed ? packed : CU_MEMORYTYPE_ARRAY,
        .srcArray = image->array,
        .dstArray = image->array,
        .srcHost = how.packed,
        .dstHost = how.packed,
        .srcDevice = (CUdeviceptr)how.packed,
        .dstDevice = (CUdeviceptr)how.packed,
        .srcPitch = level->row_size,
        .dstPitch = level->row_size,
        .srcHeight = level->height,
        .dstHeight = level->height,
        .WidthInBytes = level->row_size,
        .Height = level->height,
        .Depth = level->depth,
    };
    return VIA_CUDA(via_cuda_of(side), cuMemcpy3DAsync, &copy, stream);
}

static via_status convert(via_compute_side *side, const via_convert_job *job, via_stream stream)
{
    const via_loader_ops *loader = side->ops->loader;
    if (!side->convert_module) {
        char log[VIA_MODULE_LOG_SIZE] = "";
        via_code code = {VIA_CODE_FATBIN, "the conversion kernel", (char *)convert_fatbin,
                         sizeof convert_fatbin};
        VIA_TRY(loader->load(side, &code, 1, log, &side->convert_module));
    }

    uint64_t blocks = (via_convert_count(job) + VIA_CONVERT_THREADS - 1) / VIA_CONVERT_THREADS;
    via_launch_desc desc = {.grid = {(uint32_t)blocks, 1, 1},
                            .block = {VIA_CONVERT_THREADS, 1, 1},
                            .argument_count = 1,
                            .stream = stream};
    VIA_TRY(loader->function(side, side->convert_module, "via_convert", &desc.function.handle));
    return loader->launch(side, &desc, (void *[]){(void *)job}, NULL);
}

const via_image_ops via_cuda_image_ops = {check, create, destroy, zero, copy, convert};
