#include "interop/bridge/memory.h"

#include "interop/bridge/compute.h"

void via_memories_destroy(via_bridge *bridge)
{
    via_compute_side *compute = bridge->compute;
    while (bridge->memories) {
        compute->ops->memory_destroy(compute, bridge->memories->object);
        via_owned_remove(&bridge->memories, bridge->memories->object);
    }
}

static via_status memory_create(via_bridge *bridge, size_t size, void **memory)
{
    VIA_REQUIRE(memory);
    if (size == 0)
        return VIA_FAIL(VIA_ERROR_INVALID_ARGUMENT, "cannot allocate memory whose size is zero");

    via_compute_side *compute = bridge->compute;
    void *created = NULL;
    VIA_TRY(compute->ops->memory_create(compute, size, &created));

    via_status status = via_owned_add(&bridge->memories, created);
    if (status != VIA_OK) {
        compute->ops->memory_destroy(compute, created);
        return status;
    }

    /* If this fails the zeroing may still be queued, so the memory stays with the bridge. */
    VIA_TRY(compute->ops->memory_zero(compute, created, size, bridge->internal_stream));
    VIA_TRY(via_stream_await(bridge, bridge->internal_stream));
    *memory = created;
    return VIA_OK;
}

via_status via_memory_create(via_bridge *bridge, size_t size, void **memory)
{
    VIA_TRY(via_bridge_enter(bridge));
    return via_bridge_leave(bridge, memory_create(bridge, size, memory));
}

static via_status memory_destroy(via_bridge *bridge, void *memory, via_stream stream)
{
    if (!via_owned_has(bridge->memories, memory))
        return VIA_FAIL(VIA_ERROR_INVALID_ARGUMENT,
                        "the memory did not come from via_memory_create on this bridge, or has "
                        "been destroyed");

    VIA_TRY(via_stream_await(bridge, stream));
    if (via_owned_remove(&bridge->memories, memory))
        bridge->compute->ops->memory_destroy(bridge->compute, memory);
    return VIA_OK;
}

via_status via_memory_destroy(via_bridge *bridge, void *memory, via_stream stream)
{
    if (!memory)
        return VIA_OK;
    VIA_TRY(via_bridge_enter(bridge));
    return via_bridge_leave(bridge, memory_destroy(bridge, memory, stream));
}

static via_status memory_copy(via_bridge *bridge, void *destination, const void *source,
                              size_t size, bool to_host, via_stream stream)
{
    VIA_REQUIRE_AS(destination, to_host ? "host" : "memory");
    VIA_REQUIRE_AS(source, to_host ? "memory" : "host");
    VIA_TRY(via_stream_await(bridge, stream));

    via_compute_side *compute = bridge->compute;
    via_bridge_unlock(bridge);
    via_status status = compute->ops->memory_copy_now(compute, destination, source, size, stream);
    via_bridge_lock(bridge);
    return status;
}

via_status via_memory_write(via_bridge *bridge, void *memory, const void *host, size_t size,
                            via_stream stream)
{
    VIA_TRY(via_bridge_enter(bridge));
    return via_bridge_leave(bridge, memory_copy(bridge, memory, host, size, false, stream));
}

via_status via_memory_read(via_bridge *bridge, const void *memory, void *host, size_t size,
                           via_stream stream)
{
    VIA_TRY(via_bridge_enter(bridge));
    return via_bridge_leave(bridge, memory_copy(bridge, host, memory, size, true, stream));
}
