#include "view/scene/pass.h"

#include "base/common.h"
#include "kernels/common/dispatch.h"
#include "os/platform.h"

/* On an H100, clustered points are drawn a tenth faster into a dedicated allocation than into a
 * block of the pool. A shared buffer gets one. Windows's drivers may have no handle to share by. */
static uint32_t storage_usage(const via_bridge *bridge)
{
    const via_bridge_info *info = via_bridge_get_info(bridge);
    bool dedicated = info->transport == VIA_TRANSPORT_EXTERNAL &&
                     (info->capabilities & VIA_CAPABILITY_CUDA_KERNELS);
    return dedicated ? VIA_BY_SYSTEM(VIA_USAGE_SHARED, 0) : 0;
}

via_status via_pass_create_storage(via_bridge *bridge, uint32_t width, uint32_t height,
                                   via_resource *storage)
{
    size_t texels = via_plan_glow((int32_t)width, (int32_t)height).texels;
    via_buffer_desc desc =
        VIA_DESC(via_buffer_desc, .size = texels * sizeof(via_vector),
                 .label = "the viewer's framebuffer", .usage = storage_usage(bridge));
    return via_buffer_create(bridge, &desc, storage);
}

static via_status map(const via_pass *pass, via_access access, void **memory)
{
    via_mapping mapped;
    VIA_TRY(via_map(pass->bridge, &access, 1, pass->stream, &mapped));
    *memory = mapped.pointer;
    return VIA_OK;
}

static via_status unmap_after(const via_pass *pass, via_resource resource, via_status work)
{
    return VIA_FIRST_FAILURE(work, via_unmap(pass->bridge, &resource, 1, pass->stream));
}

/* A blend uses one of the two planes, so they share the storage. */
via_status via_pass_begin(via_pass *pass)
{
    void *memory = NULL;
    VIA_TRY(map(pass, (via_access){pass->storage, VIA_DISCARD}, &memory));

    bool glows = pass->style.blend == VIA_BLEND_GLOW;
    pass->framebuffer = (via_framebuffer){.depth = glows ? NULL : memory,
                                          .light = glows ? memory : NULL,
                                          .width = pass->style.width,
                                          .height = pass->style.height};
    return VIA_OK;
}

via_status via_pass_end(const via_pass *pass)
{
    return via_unmap(pass->bridge, &pass->storage, 1, pass->stream);
}

via_status via_pass_clear(const via_pass *pass, via_resource light)
{
    void *memory = NULL;
    if (light.id != 0)
        VIA_TRY(map(pass, (via_access){light, VIA_READ}, &memory));

    via_raster_clear_job job = {pass->framebuffer, memory};
    via_status status = VIA_DISPATCH(via_raster_clear, pass->bridge, &job, pass->stream);
    return light.id != 0 ? unmap_after(pass, light, status) : status;
}

via_status via_pass_draw_points(const via_pass *pass, via_resource points, uint64_t count)
{
    void *memory = NULL;
    VIA_TRY(map(pass, (via_access){points, VIA_READ}, &memory));

    via_raster_draw_job job = {pass->style, pass->framebuffer, memory, count};
    return unmap_after(pass, points,
                       VIA_DISPATCH(via_raster_draw, pass->bridge, &job, pass->stream));
}

via_status via_pass_resolve(const via_pass *pass, uint32_t light_map, void *pixels)
{
    if (light_map != 0) {
        via_raster_map_job map = {pass->framebuffer.light,
                                  (uint32_t)(pass->style.width * pass->style.height),
                                  via_ramp_of((via_colour_map)(light_map - 1))};
        VIA_TRY(VIA_DISPATCH(via_raster_map, pass->bridge, &map, pass->stream));
    }

    via_raster_resolve_job job = {pass->style, pass->framebuffer, pixels};
    return VIA_DISPATCH(via_raster_resolve, pass->bridge, &job, pass->stream);
}
