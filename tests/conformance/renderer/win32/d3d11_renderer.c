/* The renderer on Direct3D 11, where no memory stays mapped. A store takes the host buffer's bytes
 * at once, and what a fetch reads reaches the host buffer in `finish`. */
#include "dxgi/driver/d3d11_objects.h"
#include "tests/conformance/renderer/renderer.h"

#include <viaduct/d3d11.h>

#include <stdlib.h>

#define MOST_FETCHES 4096

typedef struct fetch {
    ID3D11Resource *staging;
    via_resource_info info;
    size_t host_buffer_offset;
} fetch;

typedef struct d3d11_renderer {
    renderer base;
    via_d3d11_info d3d;
    ID3D11Resource *ballast[2];
    via_d3d11_use held;
    bool stored; /* since the last finish */
    uint32_t fetch_count;
    fetch fetches[MOST_FETCHES + VIA_MAX_BATCH + 1];
} d3d11_renderer;

static D3D11_BOX range(size_t offset, size_t size)
{
    return (D3D11_BOX){(UINT)offset, 0, 0, (UINT)(offset + size), 1, 1};
}

static void copy_range(const d3d11_renderer *renderer, ID3D11Resource *to, size_t offset,
                       ID3D11Resource *from, D3D11_BOX box)
{
    ID3D11DeviceContext_CopySubresourceRegion(renderer->d3d.context, to, 0, (UINT)offset, 0, 0,
                                              from, 0, &box);
}

static via_status create_buffer(const d3d11_renderer *renderer, size_t size, D3D11_USAGE usage,
                                ID3D11Resource **buffer)
{
    via_d3d11_shape shape = {.dimension = D3D11_RESOURCE_DIMENSION_BUFFER,
                             .width = (uint32_t)size,
                             .usage = usage,
                             .bind = usage == D3D11_USAGE_DEFAULT ? D3D11_BIND_VERTEX_BUFFER : 0};
    return via_d3d11_create(renderer->d3d.device, &shape, buffer);
}

static via_status fetch_range(d3d11_renderer *renderer, ID3D11Resource *buffer,
                              const renderer_copy *copy)
{
    fetch *next = &renderer->fetches[renderer->fetch_count];
    *next = (fetch){NULL, {.size = copy->size, .levels = 1}, copy->host_buffer_offset};
    VIA_TRY(create_buffer(renderer, copy->size, D3D11_USAGE_STAGING, &next->staging));
    renderer->fetch_count++;
    copy_range(renderer, next->staging, 0, buffer, range(copy->offset, copy->size));
    return VIA_OK;
}

static via_status copy_image(d3d11_renderer *renderer, ID3D11Resource *image,
                             const via_resource_info *info, const renderer_copy *copy)
{
    ID3D11Resource *staging = NULL;
    VIA_TRY(via_d3d11_create_staging(renderer->d3d.device, image, &staging));
    if (!copy->store) {
        renderer->fetches[renderer->fetch_count++] =
            (fetch){staging, *info, copy->host_buffer_offset};
        ID3D11DeviceContext_CopyResource(renderer->d3d.context, staging, image);
        return VIA_OK;
    }

    via_status status = via_d3d11_copy_staging(
        renderer->d3d.context, staging, info, renderer->base.host_buffer + copy->host_buffer_offset,
        false, VIA_DEFAULT_TIMEOUT_MS);
    ID3D11DeviceContext_CopyResource(renderer->d3d.context, image, staging);
    via_com_release(staging);
    return status;
}

static via_status issue_copy(d3d11_renderer *renderer, const renderer_copy *copy)
{
    ID3D11Resource *object = NULL;
    const via_resource_info *info = NULL;
    VIA_TRY(via_d3d11_get_resource(renderer->base.bridge, copy->resource, &object));
    VIA_TRY(via_resource_get_info(renderer->base.bridge, copy->resource, &info));
    for (uint32_t i = 0; i < copy->stall; i++)
        ID3D11DeviceContext_CopyResource(renderer->d3d.context, renderer->ballast[1],
                                         renderer->ballast[0]);

    D3D11_BOX box = range(copy->offset, copy->size);
    renderer->stored |= copy->store;
    if (info->shape != VIA_SHAPE_BUFFER)
        return copy_image(renderer, object, info, copy);
    if (!copy->store)
        return fetch_range(renderer, object, copy);

    if (copy->shift == 0) {
        ID3D11DeviceContext_UpdateSubresource(renderer->d3d.context, object, 0, &box,
                                              renderer->base.host_buffer + copy->host_buffer_offset,
                                              0, 0);
        return VIA_OK;
    }
    copy_range(renderer, renderer->ballast[0], 0, object, box);
    copy_range(renderer, object, copy->offset + copy->shift, renderer->ballast[0],
               range(0, copy->size));
    return VIA_OK;
}

/* A fetch of one byte ends after the stores, and goes nowhere. */
static via_status finish(renderer *base)
{
    d3d11_renderer *renderer = (d3d11_renderer *)base;
    renderer_copy last = {.size = 1, .host_buffer_offset = RENDERER_HOST_BUFFER_SIZE};
    if (renderer->stored)
        VIA_TRY(fetch_range(renderer, renderer->ballast[0], &last));
    renderer->stored = false;

    via_status status = VIA_OK;
    for (fetch *one = renderer->fetches; one < renderer->fetches + renderer->fetch_count; one++) {
        one->info.label = "a case's copy";
        if (status == VIA_OK)
            status = via_d3d11_copy_staging(renderer->d3d.context, one->staging, &one->info,
                                            base->host_buffer + one->host_buffer_offset, true,
                                            via_bridge_get_info(base->bridge)->timeout_ms);
        via_com_release(one->staging);
    }
    renderer->fetch_count = 0;
    return status;
}

static via_status copy(renderer *base, const renderer_copy *copies, uint32_t count)
{
    d3d11_renderer *renderer = (d3d11_renderer *)base;
    if (renderer->fetch_count >= MOST_FETCHES)
        VIA_TRY(finish(base));

    via_access accesses[VIA_MAX_BATCH] = {0};
    for (uint32_t i = 0; i < count; i++)
        accesses[i] = (via_access){copies[i].resource, renderer_intent(&copies[i])};

    via_d3d11_use use;
    via_status status = VIA_OK;
    VIA_TRY(via_d3d11_begin(base->bridge, accesses, count, &use));
    for (uint32_t i = 0; i < count && status == VIA_OK; i++)
        status = issue_copy(renderer, &copies[i]);

    /* An end that fails leaves the use open. */
    via_status ended = via_d3d11_end(base->bridge, use);
    if (ended != VIA_OK)
        (void)via_d3d11_end(base->bridge, use);
    ID3D11DeviceContext_Flush(renderer->d3d.context);
    return ended == VIA_OK ? status : ended;
}

static via_status hold(renderer *base, const via_resource *resources, uint32_t count)
{
    via_access accesses[VIA_MAX_BATCH] = {0};
    for (uint32_t i = 0; i < count; i++)
        accesses[i] = (via_access){resources[i], VIA_READ_WRITE};
    return via_d3d11_begin(base->bridge, accesses, count, &((d3d11_renderer *)base)->held);
}

static via_status let_go(renderer *base)
{
    return via_d3d11_end(base->bridge, ((d3d11_renderer *)base)->held);
}

static void destroy(renderer *base)
{
    d3d11_renderer *renderer = (d3d11_renderer *)base;
    for (uint32_t i = 0; i < renderer->fetch_count; i++)
        via_com_release(renderer->fetches[i].staging);
    via_com_release(renderer->ballast[0]);
    via_com_release(renderer->ballast[1]);
    free(base->host_buffer);
    free(renderer);
}

via_status d3d11_renderer_create(via_bridge *bridge, renderer **created)
{
    static const renderer_ops ops = {destroy, copy, finish, hold, let_go};
    d3d11_renderer *renderer = calloc(1, sizeof *renderer);
    if (!renderer)
        return VIA_NO_MEMORY("the renderer");
    renderer->base = (struct renderer){&ops, bridge, calloc(RENDERER_HOST_BUFFER_SIZE + 1, 1)};
    renderer->d3d = *via_d3d11_get_info(bridge);
    *created = &renderer->base;
    if (!renderer->base.host_buffer)
        return VIA_NO_MEMORY("the host buffer");

    for (size_t i = 0; i < VIA_COUNT(renderer->ballast); i++)
        VIA_TRY(create_buffer(renderer, RENDERER_BALLAST_SIZE, D3D11_USAGE_DEFAULT,
                              &renderer->ballast[i]));
    return VIA_OK;
}
