#include "interop/bridge/memory.h"

#include "interop/bridge/compute.h"
#include "interop/memory/host.h"
#include "interop/memory/private.h"
#include "interop/memory/release.h"

typedef struct owned_memory {
    via_hash_link by_pointer;
    via_private_memory memory;
} owned_memory;

/* The lock is not held. */
static void release(via_bridge *bridge, owned_memory *owned)
{
    via_private_memory_destroy(bridge, &owned->memory);
    via_free(owned);
}

/* Nobody has named the last stream to use these, and it may be one that the bridge does not know.
 * Freeing a plain allocation waits for them all, and unlike cuCtxSynchronize it is allowed while
 * another thread captures a graph. */
static void wait_for_every_stream(via_compute_side *compute)
{
    void *plain = NULL;
    if (compute->ops->block_create && compute->ops->memory_create(compute, 1, &plain) == VIA_OK)
        compute->ops->memory_destroy(compute, plain);
}

void via_memories_destroy(via_bridge *bridge)
{
    if (bridge->memories.count != 0)
        wait_for_every_stream(bridge->compute);

    for (via_hash_link *link = via_hash_next(&bridge->memories, NULL), *next; link; link = next) {
        next = via_hash_next(&bridge->memories, link);
        release(bridge, (owned_memory *)link);
    }
    via_hash_clear(&bridge->memories);
}

static via_status memory_create(via_bridge *bridge, size_t size, void **memory)
{
    VIA_REQUIRE(memory);
    if (size == 0)
        return VIA_FAIL(VIA_ERROR_INVALID_ARGUMENT, "cannot allocate memory whose size is zero");
    owned_memory *owned = VIA_ALLOCATE(1, sizeof *owned);
    if (!owned)
        return VIA_NO_MEMORY("the bridge's records");

    via_driver_calls_begin(bridge);
    via_status status = via_private_memory_create(bridge, size, &owned->memory);
    if (via_release_for_retry(bridge, status))
        status = via_private_memory_create(bridge, size, &owned->memory);
    via_driver_calls_end(bridge);
    if (status != VIA_OK) {
        via_free(owned);
        return status;
    }
    void *created = owned->memory.pointer;
    via_hash_add(&bridge->memories, &owned->by_pointer, (uintptr_t)created);

    /* If this fails the zeroing may still be queued, so the memory stays with the bridge. */
    via_compute_side *compute = bridge->compute;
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
    if (!via_hash_find(&bridge->memories, (uintptr_t)memory))
        return VIA_FAIL(VIA_ERROR_INVALID_ARGUMENT,
                        "the memory did not come from via_memory_create on this bridge, or has "
                        "been destroyed");

    /* Another thread may destroy it meanwhile. */
    VIA_TRY(via_stream_await(bridge, stream));
    via_hash_link *link = via_hash_find(&bridge->memories, (uintptr_t)memory);
    if (!link)
        return VIA_OK;
    via_hash_remove(&bridge->memories, link);

    via_driver_calls_begin(bridge);
    release(bridge, (owned_memory *)link);
    via_driver_calls_end(bridge);
    via_release_excess(bridge);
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
