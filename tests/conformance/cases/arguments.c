/* Null, zero, oversized and unknown arguments. */
#include "cases.h"
#include "errands.h"

#define INVALID VIA_ERROR_INVALID_ARGUMENT

static via_status null_pointers(trial *trial)
{
    via_bridge *bridge = trial->bridge;
    via_resource buffer;
    via_mapping mapped;
    via_ring ring;
    VIA_TRY(trial_buffer(trial, STAMP_SIZE, &buffer));
    via_access access = {buffer, VIA_READ};

    REFUSED(INVALID, "'bridge' is NULL", via_bridge_create(&trial->desc, NULL));
    REFUSED(INVALID, "'bridge' is NULL", via_map(NULL, &access, 1, NULL, &mapped));
    REFUSED(INVALID, "'accesses' is NULL", via_map(bridge, NULL, 1, NULL, &mapped));
    REFUSED(INVALID, "'mappings' is NULL", via_map(bridge, &access, 1, NULL, NULL));
    REFUSED(INVALID, "'resources' is NULL", via_unmap(bridge, NULL, 1, NULL));
    REFUSED(INVALID, "'desc' is NULL", via_buffer_create(bridge, NULL, &buffer));
    REFUSED(INVALID, "'desc' is NULL", via_ring_create(bridge, NULL, &ring));
    REFUSED(INVALID, "'info' is NULL", via_resource_get_info(bridge, buffer, NULL));
    REFUSED(INVALID, "'stream' is NULL", via_stream_create(bridge, NULL));
    REFUSED(INVALID, "'function' is NULL", via_stream_call(bridge, NULL, NULL, NULL, 0));
    REFUSED(INVALID, "'counters' is NULL", via_bridge_get_counters(bridge, NULL));
    return via_bridge_destroy(NULL);
}

static via_status create_buffer(const trial *trial, size_t size, uint32_t usage)
{
    via_resource buffer;
    return via_buffer_create(
        trial->bridge, &VIA_DESC(via_buffer_desc, .size = size, .usage = usage, .label = "odd"),
        &buffer);
}

static via_status bad_sizes(trial *trial)
{
    via_resource buffer;
    via_mapping mapped;
    void *memory = NULL;
    VIA_TRY(trial_buffer(trial, STAMP_SIZE, &buffer));
    via_access access = {buffer, VIA_READ};

    REFUSED(INVALID, "'odd': its size is zero", create_buffer(trial, 0, 0));
    REFUSED(VIA_ERROR_OUT_OF_MEMORY, "'odd'", create_buffer(trial, (size_t)1 << 50, 0));
    REFUSED(VIA_ERROR_OUT_OF_MEMORY, "'odd'", create_buffer(trial, SIZE_MAX, 0));
    REFUSED(VIA_ERROR_OUT_OF_MEMORY, "do not fit",
            via_memory_create(trial->bridge, SIZE_MAX, &memory));
    REFUSED(INVALID, "at least one", via_map(trial->bridge, &access, 0, NULL, &mapped));
    REFUSED(VIA_ERROR_LIMIT, "split the batch",
            via_map(trial->bridge, &access, VIA_MAX_BATCH + 1, NULL, &mapped));
    return VIA_OK;
}

static via_status unknown_values(trial *trial)
{
    via_resource buffer;
    via_mapping mapped;
    via_bridge *other = NULL;
    int stranger = 0;
    VIA_TRY(trial_buffer(trial, STAMP_SIZE, &buffer));

    REFUSED(INVALID, "usage", create_buffer(trial, STAMP_SIZE, 1U << 30));
    REFUSED(INVALID, "via_intent",
            via_map(trial->bridge, &(via_access){buffer, (via_intent)9}, 1, NULL, &mapped));
    REFUSED(INVALID, "unknown",
            via_bridge_create(&VIA_DESC(via_bridge_desc, .flags = 1U << 30), &other));
    REFUSED(VIA_ERROR_INVALID_STREAM, "via_stream_create",
            via_stream_destroy(trial->bridge, &stranger));
    REFUSED(INVALID, "via_memory_create", via_memory_destroy(trial->bridge, &stranger, NULL));
    return VIA_OK;
}

static via_status descriptors_of_other_releases(trial *trial)
{
    struct {
        via_buffer_desc known;
        uint64_t added;
    } newer = {{.struct_size = sizeof newer, .size = STAMP_SIZE}, 0};
    via_resource buffer;
    VIA_TRY(via_buffer_create(trial->bridge, &newer.known, &buffer));
    VIA_TRY(via_resource_destroy(trial->bridge, buffer));

    newer.added = 1;
    REFUSED(VIA_ERROR_INVALID_DESCRIPTOR, "via_buffer_desc",
            via_buffer_create(trial->bridge, &newer.known, &buffer));
    REFUSED(VIA_ERROR_INVALID_DESCRIPTOR, "struct_size",
            via_buffer_create(trial->bridge, &(via_buffer_desc){.size = STAMP_SIZE}, &buffer));

    via_buffer_desc older = {offsetof(via_buffer_desc, usage), STAMP_SIZE, "old", .usage = ~0U};
    VIA_TRY(via_buffer_create(trial->bridge, &older, &buffer));
    return via_resource_destroy(trial->bridge, buffer);
}

const trial_case argument_cases[] = {
    {"argument.null_pointers", null_pointers, ANY_PATH},
    {"argument.bad_sizes", bad_sizes, ANY_PATH},
    {"argument.unknown_values", unknown_values, ANY_PATH},
    {"argument.descriptors_of_other_releases", descriptors_of_other_releases, ANY_PATH},
    {0},
};
