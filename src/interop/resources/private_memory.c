#include "interop/resources/private_memory.h"

via_status via_resource_allocate(via_compute_side *compute, via_resource_state *resource)
{
    if (resource->info.shape != VIA_SHAPE_BUFFER)
        return compute->ops->image->create(compute, &resource->info, resource->levels);
    return resource->borrows_pointer ? VIA_OK
                                     : compute->ops->memory_create(compute, resource->info.size,
                                                                   &resource->levels->pointer);
}

void via_resource_deallocate(via_compute_side *compute, via_resource_state *resource)
{
    if (resource->info.shape != VIA_SHAPE_BUFFER)
        compute->ops->image->destroy(compute, &resource->info, resource->levels, true);
    else if (!resource->borrows_pointer)
        compute->ops->memory_destroy(compute, resource->levels->pointer);
}
