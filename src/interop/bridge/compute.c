#include "interop/bridge/compute.h"

#include "interop/bridge/refusal.h"
#include "interop/bridge/resource_state.h"

void via_streams_destroy(via_bridge *bridge)
{
    via_compute_side *compute = bridge->compute;
    while (bridge->streams) {
        compute->ops->stream_destroy(compute, bridge->streams->object);
        via_owned_remove(&bridge->streams, bridge->streams->object);
    }
}

static via_status stream_is_idle(via_bridge *bridge, void *stream, bool *met)
{
    return bridge->compute->ops->stream_query(bridge->compute, stream, met);
}

static bool sleep_on_stream(via_bridge *bridge, void *stream, uint64_t until_ns)
{
    via_compute_side *compute = bridge->compute;
    if (!compute->ops->event_sleep ||
        compute->ops->event_record(compute, bridge->join, stream) != VIA_OK)
        return false;
    compute->ops->event_sleep(compute, bridge->join, &bridge->lock, until_ns);
    return true;
}

via_status via_stream_await(via_bridge *bridge, via_stream stream)
{
    uint64_t id = 0;
    VIA_TRY(bridge->compute->ops->stream_identify(bridge->compute, stream, &id));

    via_status status = via_bridge_await(bridge, stream_is_idle, sleep_on_stream, stream);
    if (status != VIA_ERROR_TIMEOUT)
        return status;
    return VIA_FAIL(status,
                    "waited %u ms for a stream to become idle; look for a use that was committed "
                    "but not submitted or a kernel that does not end, or raise timeout_ms",
                    bridge->info.timeout_ms);
}

via_status via_streams_await_owned(via_bridge *bridge)
{
    for (const via_owned *owned = bridge->streams; owned; owned = owned->next)
        VIA_TRY(via_stream_await(bridge, owned->object));

    if (bridge->compute->ops->owns_default_stream)
        VIA_TRY(via_stream_await(bridge, NULL));
    return via_stream_await(bridge, bridge->internal_stream);
}

static via_status stream_create(via_bridge *bridge, via_stream *stream)
{
    VIA_REQUIRE(stream);
    uint32_t most = bridge->compute->ops->most_streams;
    if (most != 0 && bridge->stream_count == most)
        return VIA_FAIL(VIA_ERROR_LIMIT,
                        "this compute side has at most %u streams; destroy one first", most);

    via_stream created = NULL;
    VIA_TRY(bridge->compute->ops->stream_create(bridge->compute, &created));

    via_status status = via_owned_add(&bridge->streams, created);
    bridge->stream_count += status == VIA_OK;
    if (status == VIA_OK)
        *stream = created;
    else
        bridge->compute->ops->stream_destroy(bridge->compute, created);
    return status;
}

via_status via_stream_create(via_bridge *bridge, via_stream *stream)
{
    VIA_TRY(via_bridge_enter(bridge));
    return via_bridge_leave(bridge, stream_create(bridge, stream));
}

static via_status check_no_mapping(const via_bridge *bridge, via_stream stream)
{
    uint64_t id = 0;
    VIA_TRY(bridge->compute->ops->stream_identify(bridge->compute, stream, &id));
    for (uint32_t i = 0; i < bridge->handles.count; i++) {
        if (bridge->handles.slots[i].kind != VIA_KIND_RESOURCE)
            continue;

        const via_resource_state *resource = bridge->handles.slots[i].object;
        if (via_ledger_is_mapped_on(&resource->entry, id))
            return via_refuse(VIA_ERROR_STILL_MAPPED, "destroy the stream that mapped",
                              &resource->entry);
    }
    return VIA_OK;
}

static via_status stream_destroy(via_bridge *bridge, via_stream stream)
{
    if (!via_owned_has(bridge->streams, stream))
        return VIA_FAIL(VIA_ERROR_INVALID_STREAM,
                        "the stream did not come from via_stream_create on this bridge, or has "
                        "been destroyed");

    VIA_TRY(check_no_mapping(bridge, stream));
    VIA_TRY(via_stream_await(bridge, stream));
    if (via_owned_remove(&bridge->streams, stream)) {
        bridge->compute->ops->stream_destroy(bridge->compute, stream);
        bridge->stream_count--;
    }
    return VIA_OK;
}

via_status via_stream_destroy(via_bridge *bridge, via_stream stream)
{
    if (!stream)
        return VIA_OK;
    VIA_TRY(via_bridge_enter(bridge));
    return via_bridge_leave(bridge, stream_destroy(bridge, stream));
}

static via_status stream_call(via_bridge *bridge, via_stream stream, via_host_function function,
                              const void *arguments, size_t size)
{
    VIA_REQUIRE(function);
    if (size != 0)
        VIA_REQUIRE(arguments);
    if (size > VIA_MAX_CALL_ARGUMENTS)
        return VIA_FAIL(VIA_ERROR_LIMIT,
                        "a call takes at most %d bytes of arguments, not %zu; pass a pointer",
                        VIA_MAX_CALL_ARGUMENTS, size);

    via_compute_side *compute = bridge->compute;
    uint64_t id = 0;
    VIA_TRY(compute->ops->stream_identify(compute, stream, &id));

    via_bridge_unlock(bridge);
    via_status status =
        compute->ops->stream_throttle ? compute->ops->stream_throttle(compute, stream) : VIA_OK;
    if (status == VIA_OK)
        status = compute->ops->stream_call(compute, stream, function, arguments, size);
    via_bridge_lock(bridge);
    return status;
}

via_status via_stream_call(via_bridge *bridge, via_stream stream, via_host_function function,
                           const void *arguments, size_t size)
{
    VIA_TRY(via_bridge_enter(bridge));
    return via_bridge_leave(bridge, stream_call(bridge, stream, function, arguments, size));
}

via_status via_stream_join(via_bridge *bridge, via_stream stream, via_stream earlier)
{
    via_compute_side *compute = bridge->compute;
    VIA_TRY(compute->ops->event_record(compute, bridge->join, earlier));
    bridge->counters.event_waits++;
    return compute->ops->event_wait(compute, bridge->join, stream);
}

static via_status stream_follow(via_bridge *bridge, via_stream stream, via_stream earlier)
{
    via_compute_side *compute = bridge->compute;
    uint64_t ids[2] = {0};
    VIA_TRY(compute->ops->stream_identify(compute, stream, &ids[0]));
    VIA_TRY(compute->ops->stream_identify(compute, earlier, &ids[1]));
    return ids[0] == ids[1] ? VIA_OK : via_stream_join(bridge, stream, earlier);
}

via_status via_stream_follow(via_bridge *bridge, via_stream stream, via_stream earlier)
{
    VIA_TRY(via_bridge_enter(bridge));
    return via_bridge_leave(bridge, stream_follow(bridge, stream, earlier));
}

via_status via_stream_wait(via_bridge *bridge, via_stream stream)
{
    VIA_TRY(via_bridge_enter(bridge));
    return via_bridge_leave(bridge, via_stream_await(bridge, stream));
}

via_status via_context_push(via_bridge *bridge)
{
    VIA_REQUIRE(bridge);
    return bridge->compute->ops->enter(bridge->compute);
}

void via_context_pop(via_bridge *bridge)
{
    if (bridge)
        bridge->compute->ops->leave(bridge->compute);
}
