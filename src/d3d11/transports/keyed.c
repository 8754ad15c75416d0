/* The external transport with a keyed mutex for each resource. The ledger decides whose turn it is,
 * so a resource has one key, and at most one side ever waits for its mutex. */
#include "d3d11/transports/external.h"
#include "d3d11/transports/transports.h"
#include "interop/bridge/timelines.h"

static via_status share(via_d3d11_side *side, via_resource_state *state,
                        const via_d3d11_object_desc *adopted)
{
    via_d3d11_resource *resource = state->storage;
    resource->key = adopted ? adopted->key : 0;
    VIA_TRY(VIA_COM(resource->object, QueryInterface, VIA_OUT(IDXGIKeyedMutex, &resource->mutex)));
    return via_d3d11_import(side, state, adopted);
}

/* A timeout and an abandoned mutex are not failures to SUCCEEDED. */
static via_status acquire(const via_d3d11_side *side, const via_resource_state *state)
{
    via_d3d11_resource *resource = state->storage;
    uint32_t timeout_ms = side->bridge->info.timeout_ms;
    HRESULT result = resource->holders != 0
                         ? S_OK
                         : IDXGIKeyedMutex_AcquireSync(resource->mutex, resource->key, timeout_ms);
    if (result == (HRESULT)WAIT_TIMEOUT)
        return VIA_FAIL(VIA_ERROR_TIMEOUT,
                        "waited %u ms for the keyed mutex of '%s'; release it with the key that it "
                        "was adopted with",
                        timeout_ms, state->label);
    if (result == (HRESULT)WAIT_ABANDONED)
        return VIA_FAIL(VIA_ERROR_DEVICE_LOST, "the owner of the keyed mutex of '%s' has gone",
                        state->label);
    VIA_TRY(via_com_check(result, "AcquireSync"));
    resource->holders++;
    return VIA_OK;
}

/* After a failure nobody could acquire the mutex again. */
static via_status release_first(const via_d3d11_side *side, const via_batch *batch, uint32_t count)
{
    for (uint32_t i = 0; i < count; i++) {
        via_d3d11_resource *resource = via_d3d11_resource_at(batch, i);
        if (--resource->holders == 0 &&
            VIA_COM(resource->mutex, ReleaseSync, resource->key) != VIA_OK)
            return VIA_ERROR_DEVICE_LOST;
    }
    ID3D11DeviceContext_Flush(side->info.context);
    return VIA_OK;
}

/* AcquireSync could overtake a stream that has not acquired the mutex yet, and it would block with
 * the bridge's lock held. So the host first waits until the streams have released it. */
static via_status begin(via_d3d11_side *side, const via_use *use)
{
    VIA_TRY(via_timelines_await_list(side->bridge, &use->plan.waits));
    for (uint32_t i = 0; i < use->batch.count; i++) {
        via_status status = acquire(side, via_batch_resource(&use->batch, i));
        if (status != VIA_OK) {
            VIA_TRY(release_first(side, &use->batch, i));
            return status;
        }
    }
    return VIA_OK;
}

static via_status end(via_d3d11_side *side, const via_use *use)
{
    return release_first(side, &use->batch, use->batch.count);
}

/* A batch that fails half way leaves its mutexes out of step with the ledger. */
static via_status queue(via_graphics_side *base, const via_batch *batch, bool acquires,
                        via_stream stream)
{
    via_compute_side *compute = ((via_d3d11_side *)base)->bridge->compute;
    const via_direct3d_ops *ops = compute->ops->direct3d;
    for (uint32_t i = 0; i < batch->count; i++) {
        const via_d3d11_resource *resource = via_d3d11_resource_at(batch, i);
        via_status status = (acquires ? ops->acquire : ops->release)(
            compute, resource->imported_mutex, resource->key, stream);
        if (status != VIA_OK)
            return i == 0 ? status : VIA_ERROR_DEVICE_LOST;
    }
    return VIA_OK;
}

static via_status map(via_graphics_side *side, const via_batch *batch, via_stream stream)
{
    return queue(side, batch, true, stream);
}

static via_status unmap(via_graphics_side *side, const via_batch *batch, via_stream stream)
{
    return queue(side, batch, false, stream);
}

const via_d3d11_transport via_d3d11_keyed = {
    .misc = D3D11_RESOURCE_MISC_SHARED_KEYEDMUTEX,
    .check_image = via_d3d11_check_shared_image,
    .share = share,
    .unshare = via_d3d11_drop_import,
    .begin = begin,
    .end = end,
    .map = map,
    .unmap = unmap,
};
