/* Images as CUDA has them: arrays, with a surface and a texture object for each level. */
#include "interop/cuda/image.h"

#include "base/common.h"
#include "generated/convert_fatbin.h"
#include "interop/cuda/array_format.h"
#include "interop/sides/module_loader.h"
#include "kernels/array/convert.h"

#define ZEROS_SIZE ((size_t)4 << 20) /* several of the longest rows */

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

static CUDA_TEXTURE_DESC nearest_texel(via_format format)
{
    const via_format_info *info = via_format_get_info(format);
    bool whole = info->layout == VIA_LAYOUT_PLAIN &&
                 (info->type == VIA_CHANNEL_UINT || info->type == VIA_CHANNEL_SINT);
    return (CUDA_TEXTURE_DESC){
        .addressMode = {CU_TR_ADDRESS_MODE_CLAMP, CU_TR_ADDRESS_MODE_CLAMP,
                        CU_TR_ADDRESS_MODE_CLAMP},
        .flags = (whole ? CU_TRSF_READ_AS_INTEGER : 0U) |
                 (info->type == VIA_CHANNEL_SRGB ? CU_TRSF_SRGB : 0U),
    };
}

static via_status create_texture(const via_cuda_driver *driver, const via_resource_info *info,
                                 uint32_t index, const CUDA_ARRAY3D_DESCRIPTOR *array,
                                 via_mapping *level)
{
    CUDA_RESOURCE_DESC resource = {.resType = CU_RESOURCE_TYPE_ARRAY,
                                   .res.array.hArray = level->array};
    CUDA_TEXTURE_DESC sampling = nearest_texel(info->format);
    bool layered = array->Flags & CUDA_ARRAY3D_LAYERED;
    CUDA_RESOURCE_VIEW_DESC blocks = {.format = via_cuda_block_view(info->format),
                                      .width = array->Width * VIA_BLOCK_SIDE,
                                      .height = array->Height * VIA_BLOCK_SIDE,
                                      .depth = array->Depth,
                                      .lastLayer = layered ? (unsigned)array->Depth - 1 : 0};

    /* In driver 580, a texture over one level's array spaces its layers as if there were no other
     * levels. One over the whole chain is right, but takes no coordinates in texels, so it serves
     * only a cube. */
    if (info->shape == VIA_SHAPE_CUBE && info->levels > 1 && level->mipmapped_array) {
        resource = (CUDA_RESOURCE_DESC){.resType = CU_RESOURCE_TYPE_MIPMAPPED_ARRAY,
                                        .res.mipmap.hMipmappedArray = level->mipmapped_array};
        sampling.flags |= CU_TRSF_NORMALIZED_COORDINATES;
        sampling.minMipmapLevelClamp = sampling.maxMipmapLevelClamp = (float)index;
        blocks.width = blocks.height = (size_t)via_level_of(info, 0).width * VIA_BLOCK_SIDE;
        blocks.lastMipmapLevel = info->levels - 1;
    }

    bool decodes =
        via_format_is(info->format, VIA_LAYOUT_COMPRESSED) && !via_cuda_array_is_compressed(array);
    CUtexObject texture = 0;
    VIA_TRY(VIA_CUDA(driver, cuTexObjectCreate, &texture, &resource, &sampling,
                     decodes ? &blocks : NULL));
    level->texture = texture;
    return VIA_OK;
}

via_status via_cuda_wrap_array(const via_cuda_driver *driver, const via_resource_info *info,
                               uint32_t index, CUarray array, via_mapping *level)
{
    CUDA_ARRAY3D_DESCRIPTOR desc;
    level->array = array;
    VIA_TRY(VIA_CUDA(driver, cuArray3DGetDescriptor, &desc, array));
    VIA_TRY(via_cuda_check_elements(&desc, info->format));
    if (!via_cuda_array_is_compressed(&desc)) {
        CUDA_RESOURCE_DESC resource = {.resType = CU_RESOURCE_TYPE_ARRAY,
                                       .res.array.hArray = array};
        CUsurfObject surface = 0;
        VIA_TRY(VIA_CUDA(driver, cuSurfObjectCreate, &surface, &resource));
        level->surface = surface;
    }
    return create_texture(driver, info, index, &desc, level);
}

via_status via_cuda_wrap_levels(via_compute_side *side, const via_resource_info *info,
                                CUmipmappedArray chain, via_mapping *levels)
{
    const via_cuda_driver *driver = via_cuda_of(side);
    for (uint32_t index = 0; index < info->levels; index++) {
        CUarray array = NULL;
        levels[index].mipmapped_array = chain;
        VIA_TRY(VIA_CUDA(driver, cuMipmappedArrayGetLevel, &array, chain, index));
        levels[index].array = array;
        if (!((via_cuda_side *)side)->only_copies)
            VIA_TRY(via_cuda_wrap_array(driver, info, index, array, &levels[index]));
    }
    return VIA_OK;
}

/* CUDA documents plain arrays of colours. Whether it takes any other is the driver's choice. */
static via_status as_refusal(via_status status, via_format format)
{
    bool documented = via_format_is(format, VIA_LAYOUT_PLAIN) && format != VIA_FORMAT_D16_UNORM;
    if (documented || (status != VIA_ERROR_DRIVER && status != VIA_ERROR_UNSUPPORTED))
        return status;
    return VIA_FAIL(VIA_ERROR_UNSUPPORTED_FORMAT, "CUDA has no such array (%s)",
                    via_error_message());
}

static via_status create_chain(via_compute_side *side, const via_resource_info *info,
                               via_mapping *levels)
{
    CUDA_ARRAY3D_DESCRIPTOR desc = via_cuda_array_desc(info, info->levels);
    CUmipmappedArray chain = NULL;
    VIA_TRY(VIA_CUDA(via_cuda_of(side), cuMipmappedArrayCreate, &chain, &desc, info->levels));
    return via_cuda_wrap_levels(side, info, chain, levels);
}

static via_status create(via_compute_side *side, const via_resource_info *info, via_mapping *levels)
{
    if (!via_format_is(info->format, VIA_LAYOUT_PLANAR))
        return as_refusal(create_chain(side, info, levels), info->format);

    for (uint32_t index = 0; index < VIA_PLANES; index++) {
        via_level level = via_level_of(info, index);
        via_resource_info plane = *info;
        plane.format = level.element;
        plane.width = level.width;
        plane.height = level.height;
        VIA_TRY(create_chain(side, &plane, &levels[index]));
    }
    return VIA_OK;
}

via_status via_cuda_import_image(via_compute_side *side, via_imported_memory *memory,
                                 uint64_t offset, const via_resource_info *info,
                                 via_mapping *levels)
{
    /* Driver 580 imports one as CU_AD_FORMAT_NV12, but its second plane then had wrong bytes, and
     * using the image faulted the context. */
    if (via_format_is(info->format, VIA_LAYOUT_PLANAR))
        return VIA_FAIL(VIA_ERROR_UNSUPPORTED_FORMAT,
                        "CUDA does not find the planes where graphics has them, so only the staged "
                        "transport shares it");

    const via_cuda_driver *driver = via_cuda_of(side);
    CUDA_EXTERNAL_MEMORY_MIPMAPPED_ARRAY_DESC desc = {
        .offset = offset,
        .arrayDesc = via_cuda_array_desc(info, via_exported_levels(info)),
        .numLevels = via_exported_levels(info),
    };
    if ((info->usage & VIA_USAGE_TARGET) && !via_format_is_depth(info->format))
        desc.arrayDesc.Flags |= CUDA_ARRAY3D_COLOR_ATTACHMENT;
    if (info->format == VIA_FORMAT_D16_UNORM)
        desc.arrayDesc.Flags |= CUDA_ARRAY3D_DEPTH_TEXTURE;

    CUmipmappedArray chain = NULL;
    via_status status = VIA_CUDA(driver, cuExternalMemoryGetMappedMipmappedArray, &chain,
                                 (CUexternalMemory)memory, &desc);
    if (status == VIA_OK)
        status = via_cuda_wrap_levels(side, info, chain, levels);
    return as_refusal(status, info->format);
}

static void destroy(via_compute_side *side, const via_resource_info *info, via_mapping *levels,
                    bool owned)
{
    const via_cuda_driver *driver = via_cuda_of(side);
    CUmipmappedArray chain = levels->mipmapped_array;
    CUmipmappedArray second_plane =
        via_format_is(info->format, VIA_LAYOUT_PLANAR) ? levels[1].mipmapped_array : NULL;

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
    if (second_plane && owned)
        (void)driver->cuMipmappedArrayDestroy(second_plane);
}

static via_status prepare_to_zero(via_compute_side *side)
{
    via_cuda_side *cuda = (via_cuda_side *)side;
    via_mutex_lock(&cuda->zeros_lock);
    via_status status =
        cuda->zeros ? VIA_OK : side->ops->memory_create(side, ZEROS_SIZE, &cuda->zeros);
    via_mutex_unlock(&cuda->zeros_lock);
    return status;
}

/* CUDA has no memset for arrays, so zeros are copied in, as many rows at a time as there are. */
static via_status zero(via_compute_side *side, const via_level *level, const via_mapping *image,
                       via_stream stream)
{
    const via_cuda_side *cuda = (via_cuda_side *)side;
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
        .srcPitch = level->row_pitch,
        .dstPitch = level->row_pitch,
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

const via_image_ops via_cuda_image_ops = {check, create, destroy, prepare_to_zero,
                                          zero,  copy,   convert};
