/* The time and the memory that a small buffer costs. */
#include "bench/baselines/raw_create.h"

#define SIZE 4096
#define HELD_COUNT 4096

static via_status create(const bench_context *context, via_resource *buffer)
{
    return via_buffer_create(
        context->bridge, &VIA_DESC(via_buffer_desc, .size = SIZE, .label = "benchmark"), buffer);
}

static via_status create_and_destroy(void *state, uint32_t count)
{
    const bench_context *context = state;
    for (uint32_t i = 0; i < count; i++) {
        via_resource buffer;
        VIA_TRY(create(context, &buffer));
        VIA_TRY(via_resource_destroy(context->bridge, buffer));
    }
    return via_bridge_wait(context->bridge);
}

/* Reads a new buffer, then fills it, so that whichever gets its memory must be zeroed again. */
static via_status read_and_fill(const bench_context *context, uint8_t *bytes)
{
    via_bridge *bridge = context->bridge;
    via_resource buffer;
    via_mapping mapped;
    uint8_t ones[SIZE];
    memset(ones, UINT8_MAX, sizeof ones);

    VIA_TRY(create(context, &buffer));
    VIA_TRY(via_map(bridge, &(via_access){buffer, VIA_READ_WRITE}, 1, context->stream, &mapped));
    via_status status = via_memory_read(bridge, mapped.pointer, bytes, SIZE, context->stream);
    if (status == VIA_OK)
        status = via_memory_write(bridge, mapped.pointer, ones, SIZE, context->stream);
    VIA_TRY(VIA_FIRST_FAILURE(status, via_unmap(bridge, &buffer, 1, context->stream)));
    VIA_TRY(via_resource_destroy(bridge, buffer));
    return via_bridge_wait(bridge);
}

static via_status check_zeros(void *state)
{
    static const uint8_t zeros[SIZE];
    uint8_t bytes[SIZE];
    for (int round = 0; round < 2; round++) {
        VIA_TRY(read_and_fill(state, bytes));
        if (memcmp(bytes, zeros, SIZE) != 0)
            return VIA_FAIL(VIA_ERROR_DRIVER, "a new buffer does not read as zeros");
    }
    return VIA_OK;
}

/* On CUDA the driver is asked, so that nothing can go uncounted. */
static via_status find_memory_used(const bench_context *context, uint64_t *bytes)
{
    if (context->cuda)
        return raw_device_memory_used(bytes);

    via_pool_usage usage = {.struct_size = sizeof usage};
    VIA_TRY(via_bridge_get_pool_usage(context->bridge, &usage));
    *bytes = usage.active_bytes + usage.idle_bytes;
    return VIA_OK;
}

/* The buffers go with the bridge. */
static via_status measure_memory(const bench_context *context, bench_result *result)
{
    uint64_t before = 0;
    uint64_t after = 0;
    VIA_TRY(via_bridge_trim(context->bridge, 0));
    VIA_TRY(find_memory_used(context, &before));
    for (uint32_t i = 0; i < HELD_COUNT; i++)
        VIA_TRY(create(context, &(via_resource){0}));
    VIA_TRY(via_bridge_wait(context->bridge));
    VIA_TRY(find_memory_used(context, &after));

    result->ours_bytes = ((double)after - (double)before) / HELD_COUNT;
    return VIA_OK;
}

via_status bench_create(bench_context *context, bench_result *result)
{
    bench_contender ours = {create_and_destroy, check_zeros, context};
    VIA_TRY(raw_create_compare(context, ours, SIZE, result));

    /* The pool does not know of the copies that the CPU side stages. */
    bool staged = via_bridge_get_info(context->bridge)->transport == VIA_TRANSPORT_STAGED;
    return staged && !context->cuda ? VIA_OK : measure_memory(context, result);
}
