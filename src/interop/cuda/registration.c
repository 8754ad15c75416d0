/* Objects of OpenGL's or Direct3D 11's that CUDA has registered. */
#include "base/common.h"
#include "interop/cuda/image.h"

static via_status add(via_compute_side *side, uint32_t name, uint32_t target,
                      via_registration **registration)
{
    const via_cuda_driver *driver = via_cuda_of(side);
    CUgraphicsResource resource = NULL;
    if (target == 0)
        VIA_TRY(VIA_CUDA(driver, cuGraphicsGLRegisterBuffer, &resource, name, 0));
    else
        VIA_TRY(VIA_CUDA(driver, cuGraphicsGLRegisterImage, &resource, name, target,
                         CU_GRAPHICS_REGISTER_FLAGS_SURFACE_LDST));
    *registration = (via_registration *)resource;
    return VIA_OK;
}

static void drop(via_compute_side *side, via_registration *registration)
{
    (void)via_cuda_of(side)->cuGraphicsUnregisterResource((CUgraphicsResource)registration);
}

static via_status set_intent(via_compute_side *side, via_registration *registration,
                             via_intent intent)
{
    static const unsigned flags[VIA_DISCARD + 1] = {
        [VIA_READ] = CU_GRAPHICS_MAP_RESOURCE_FLAGS_READ_ONLY,
        [VIA_DISCARD] = CU_GRAPHICS_MAP_RESOURCE_FLAGS_WRITE_DISCARD,
    };
    return VIA_CUDA(via_cuda_of(side), cuGraphicsResourceSetMapFlags,
                    (CUgraphicsResource)registration, flags[intent]);
}

static via_status map(via_compute_side *side, via_registration **registrations, uint32_t count,
                      via_stream stream)
{
    return VIA_CUDA(via_cuda_of(side), cuGraphicsMapResources, count,
                    (CUgraphicsResource *)registrations, stream);
}

static via_status unmap(via_compute_side *side, via_registration **registrations, uint32_t count,
                        via_stream stream)
{
    return VIA_CUDA(via_cuda_of(side), cuGraphicsUnmapResources, count,
                    (CUgraphicsResource *)registrations, stream);
}

static via_status refresh_chain(via_compute_side *side, CUgraphicsResource resource,
                                const via_resource_info *info, via_mapping *levels)
{
    CUmipmappedArray chain = NULL;
    VIA_TRY(
        VIA_CUDA(via_cuda_of(side), cuGraphicsResourceGetMappedMipmappedArray, &chain, resource));
    if (chain == levels->mipmapped_array && levels[info->levels - 1].texture != 0)
        return VIA_OK;

    via_cuda_image_ops.destroy(side, info, levels, false);
    return via_cuda_wrap_levels(side, info, chain, levels);
}

/* A renderbuffer has no mipmapped array. That of a cube has the depth 0 in NVIDIA's driver 580, and
 * neither copies nor surfaces reach its faces. */
static via_status refresh_parts(via_compute_side *side, CUgraphicsResource resource,
                                const via_resource_info *info, via_mapping *levels)
{
    const via_cuda_driver *driver = via_cuda_of(side);
    for (uint32_t index = 0; index < via_mapping_count(info); index++) {
        via_mapping *part = &levels[index];
        via_level level = via_level_of(info, index % info->levels);
        CUarray array = NULL;
        VIA_TRY(VIA_CUDA(driver, cuGraphicsSubResourceGetMappedArray, &array, resource,
                         index / info->levels, index % info->levels));
        if (array == part->array && part->texture != 0)
            continue;

        via_cuda_image_ops.destroy(side, &(via_resource_info){.levels = 1}, part, false);
        *part = (via_mapping){.size = level.size / level.depth,
                              .width = level.width,
                              .height = level.height,
                              .depth = 1,
                              .shape = VIA_SHAPE_2D};
        VIA_TRY(via_cuda_wrap_array(driver, info, index % info->levels, array, part));
    }
    return VIA_OK;
}

static via_status refresh(via_compute_side *side, via_registration *registration,
                          const via_resource_info *info, via_mapping *levels)
{
    CUgraphicsResource resource = (CUgraphicsResource)registration;
    if (info->shape == VIA_SHAPE_CUBE || (info->shape == VIA_SHAPE_2D && info->levels == 1))
        return refresh_parts(side, resource, info, levels);
    if (info->shape != VIA_SHAPE_BUFFER)
        return refresh_chain(side, resource, info, levels);

    CUdeviceptr address = 0;
    size_t size = 0;
    VIA_TRY(
        VIA_CUDA(via_cuda_of(side), cuGraphicsResourceGetMappedPointer, &address, &size, resource));
    levels->pointer = via_cuda_pointer(address);
    return VIA_OK;
}

const via_registration_ops via_cuda_registration_ops = {add, drop, set_intent, map, unmap, refresh};
