/* OpenGL objects that CUDA has registered. */
#include "interop/cuda_driver.h"

#include "support/common.h"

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

static via_status refresh_image(via_compute_side *side, CUgraphicsResource resource,
                                const via_resource_info *info, via_mapping *levels)
{
    const via_cuda_driver *driver = via_cuda_of(side);
    CUmipmappedArray chain = NULL;
    CUarray first = NULL;
    if (info->shape == VIA_SHAPE_2D && info->levels == 1) {
        VIA_TRY(VIA_CUDA(driver, cuGraphicsSubResourceGetMappedArray, &first, resource, 0, 0));
    } else {
        VIA_TRY(VIA_CUDA(driver, cuGraphicsResourceGetMappedMipmappedArray, &chain, resource));
        VIA_TRY(VIA_CUDA(driver, cuMipmappedArrayGetLevel, &first, chain, 0));
    }
    if (first == levels->array && levels[info->levels - 1].texture != 0)
        return VIA_OK;

    via_cuda_image_ops.destroy(side, info, levels, false);
    return via_cuda_wrap_levels(side, info, chain, first, levels);
}

static via_status refresh(via_compute_side *side, via_registration *registration,
                          const via_resource_info *info, via_mapping *levels)
{
    CUgraphicsResource resource = (CUgraphicsResource)registration;
    if (info->shape != VIA_SHAPE_BUFFER)
        return refresh_image(side, resource, info, levels);

    CUdeviceptr address = 0;
    size_t size = 0;
    VIA_TRY(
        VIA_CUDA(via_cuda_of(side), cuGraphicsResourceGetMappedPointer, &address, &size, resource));
    levels->pointer = via_cuda_pointer(address);
    return VIA_OK;
}

const via_registration_ops via_cuda_registration_ops = {add, drop, set_intent, map, unmap, refresh};
