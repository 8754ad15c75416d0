/* Null, zero, oversized and unknown arguments. */
#include "tests/conformance/cases/cases.h"
#include "tests/conformance/fixture/steps.h"

#include <viaduct/preview.h>
#include <viaduct/scan.h>
#include <viaduct/vulkan.h>

#define INVALID VIA_ERROR_INVALID_ARGUMENT

static via_status null_pointers(fixture *fixture)
{
    via_bridge *bridge = fixture->bridge;
    via_resource buffer;
    via_mapping mapped;
    via_ring ring;
    VIA_TRY(fixture_buffer(fixture, STAMP_SIZE, &buffer));
    via_access access = {buffer, VIA_READ};

    REFUSED(INVALID, "'bridge' is NULL", via_bridge_create(&fixture->desc, NULL));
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

static via_status public_names(fixture *fixture)
{
    via_bridge *bridge = fixture->bridge;
    via_resource resource = {0};
    via_link link;
    uint8_t byte = 0;
    REFUSED(INVALID, "'desc' is NULL", via_link_create(bridge, NULL, &link));
    REFUSED(INVALID, "'desc' is NULL", via_scan(bridge, (via_scanner){0}, NULL));
    REFUSED(INVALID, "'desc' is NULL", via_vk_adopt(bridge, NULL, &resource));
    REFUSED(INVALID, "'desc' is NULL", via_cuda_adopt_memory(bridge, NULL, &resource));
    REFUSED(INVALID, "'desc' is NULL", via_vk_adopt_semaphore(bridge, NULL, &(via_semaphore){0}));
    REFUSED(
        INVALID, "'desc->buffer' is NULL",
        via_cuda_adopt_memory(bridge, &VIA_DESC(via_cuda_memory_desc, .base = &byte), &resource));

    REFUSED(INVALID, "'scanner' is NULL", via_scanner_create(bridge, NULL));
    REFUSED(INVALID, "'preview' is NULL", via_preview_create(NULL, NULL));
    REFUSED(INVALID, "'array' is NULL",
            via_array_pack(bridge, NULL, VIA_SCALAR_U8, &byte, 1, NULL));
    REFUSED(INVALID, "'link' is NULL",
            via_link_create(bridge, &VIA_DESC(via_link_desc, .socket = -1), NULL));
    REFUSED(INVALID, "'ring' is NULL",
            via_ring_create(bridge, &VIA_DESC(via_ring_desc, .slot_count = 1), NULL));
    REFUSED(INVALID, "'semaphore' is NULL",
            via_vk_adopt_semaphore(bridge, &VIA_DESC(via_vk_semaphore_desc, .label = ""), NULL));
    REFUSED(INVALID, "'memory' is NULL", via_memory_write(bridge, NULL, &byte, 1, NULL));
    REFUSED(INVALID, "'host' is NULL", via_memory_write(bridge, &byte, NULL, 1, NULL));
    REFUSED(INVALID, "'memory' is NULL", via_memory_read(bridge, NULL, &byte, 1, NULL));
    REFUSED(INVALID, "'host' is NULL", via_memory_read(bridge, &byte, NULL, 1, NULL));
    REFUSED(INVALID, "'memory' is NULL", via_image_copy_to(bridge, resource, 0, NULL, 1, NULL));
    return VIA_OK;
}

static via_status create_buffer(const fixture *fixture, size_t size, uint32_t usage)
{
    via_resource buffer;
    return via_buffer_create(
        fixture->bridge, &VIA_DESC(via_buffer_desc, .size = size, .usage = usage, .label = "odd"),
        &buffer);
}

static via_status bad_sizes(fixture *fixture)
{
    via_resource buffer;
    via_mapping mapped;
    void *memory = NULL;
    VIA_TRY(fixture_buffer(fixture, STAMP_SIZE, &buffer));
    via_access access = {buffer, VIA_READ};

    REFUSED(INVALID, "'odd': its size is zero", create_buffer(fixture, 0, 0));
    REFUSED(VIA_ERROR_OUT_OF_MEMORY, "'odd'", create_buffer(fixture, (size_t)1 << 50, 0));
    REFUSED(VIA_ERROR_OUT_OF_MEMORY, "'odd'", create_buffer(fixture, SIZE_MAX, 0));
    REFUSED(VIA_ERROR_OUT_OF_MEMORY, "do not fit",
            via_memory_create(fixture->bridge, SIZE_MAX, &memory));
    REFUSED(VIA_ERROR_LIMIT, "split the batch",
            via_map(fixture->bridge, &access, VIA_MAX_BATCH + 1, NULL, &mapped));
    return VIA_OK;
}

static via_status empty_batches(fixture *fixture)
{
    via_resource buffer;
    VIA_TRY(fixture_buffer(fixture, STAMP_SIZE, &buffer));
    VIA_TRY(via_map(fixture->bridge, NULL, 0, fixture->stream, NULL));
    VIA_TRY(via_unmap(fixture->bridge, NULL, 0, fixture->stream));
    VIA_TRY(fixture->renderer->ops->hold(fixture->renderer, NULL, 0));
    VIA_TRY(renderer_let_go(fixture->renderer));
    if (fixture->info->api == VIA_API_VULKAN)
        VIA_TRY(via_vk_submit(fixture->bridge, &VIA_DESC(via_vk_submit_desc, .access_count = 0)));

    VIA_TRY(kernel_stamp(fixture, fixture->stream, buffer, 7, 0));
    return graphics_expect(fixture, buffer, 0, &(uint32_t){7}, STAMP_SIZE);
}

static via_status unknown_values(fixture *fixture)
{
    via_resource buffer;
    via_mapping mapped;
    via_bridge *other = NULL;
    int stranger = 0;
    VIA_TRY(fixture_buffer(fixture, STAMP_SIZE, &buffer));

    REFUSED(INVALID, "usage", create_buffer(fixture, STAMP_SIZE, 1U << 30));
    REFUSED(INVALID, "via_intent",
            via_map(fixture->bridge, &(via_access){buffer, (via_intent)9}, 1, NULL, &mapped));
    REFUSED(INVALID, "unknown",
            via_bridge_create(&VIA_DESC(via_bridge_desc, .flags = 1U << 30), &other));
    REFUSED(INVALID, "unknown",
            via_vk_query_needs(&VIA_DESC(via_bridge_desc, .transport = (via_transport)77),
                               &(via_vk_needs){0}));
    REFUSED(VIA_ERROR_INVALID_STREAM, "via_stream_create",
            via_stream_destroy(fixture->bridge, &stranger));
    REFUSED(INVALID, "via_memory_create", via_memory_destroy(fixture->bridge, &stranger, NULL));
    return VIA_OK;
}

static via_status begin_use(const fixture *fixture, via_vk_access access)
{
    return via_vk_begin(fixture->bridge, &access, 1, NULL, &(via_vk_use){0});
}

/* Each call is refused before it uses a Vulkan handle, so any address serves as a handle. */
static via_status unknown_vulkan_values(fixture *fixture)
{
    via_bridge *bridge = fixture->bridge;
    const VkImageLayout odd_layout = (VkImageLayout)77;
    void *handle = fixture;
    via_resource made;
    VIA_TRY(fixture_buffer(fixture, STAMP_SIZE, &made));

    via_vk_semaphore_desc semaphore =
        VIA_DESC(via_vk_semaphore_desc, .semaphore = handle, .type = (VkSemaphoreType)77);
    REFUSED(INVALID, "type is 77", via_vk_adopt_semaphore(bridge, &semaphore, &(via_semaphore){0}));
    via_vk_object_desc object =
        VIA_DESC(via_vk_object_desc, .image = handle, .memory = handle,
                 .image_info = &(VkImageCreateInfo){0}, .layout = odd_layout);
    REFUSED(INVALID, "layout is 77", via_vk_adopt(bridge, &object, &made));

    REFUSED(INVALID, ".layout is 77",
            begin_use(fixture, (via_vk_access){made, .layout = odd_layout}));
    REFUSED(INVALID, "final_layout is 77",
            begin_use(fixture, (via_vk_access){made, .final_layout = odd_layout}));
    REFUSED(INVALID, ".stages is", begin_use(fixture, (via_vk_access){made, .stages = 1U << 30}));
    REFUSED(INVALID, ".access is", begin_use(fixture, (via_vk_access){made, .access = 1U << 30}));
    REFUSED(INVALID, "flag", begin_use(fixture, (via_vk_access){made, .flags = 1U << 30}));
    REFUSED(INVALID, "via_vk_semaphore.stages",
            via_vk_submit(bridge, &VIA_DESC(via_vk_submit_desc, .wait_count = 1,
                                            .waits = &(via_vk_semaphore){handle, 0, 1U << 30})));

    REFUSED(
        INVALID, "api_usage",
        via_buffer_create(bridge, &VIA_DESC(via_buffer_desc, .size = 1, .api_usage = ~0U), &made));
    via_image_desc image = VIA_DESC(via_image_desc, .width = 1, .height = 1, .api_usage = ~0U);
    REFUSED(INVALID, "usage", via_image_create(bridge, &image, &made));
    return VIA_OK;
}

static via_status descriptors_of_other_releases(fixture *fixture)
{
    struct {
        via_buffer_desc known;
        uint64_t added;
    } newer = {{.struct_size = sizeof newer, .size = STAMP_SIZE}, 0};
    via_resource buffer;
    VIA_TRY(via_buffer_create(fixture->bridge, &newer.known, &buffer));
    VIA_TRY(via_resource_destroy(fixture->bridge, buffer));

    newer.added = 1;
    REFUSED(VIA_ERROR_INVALID_DESCRIPTOR, "via_buffer_desc",
            via_buffer_create(fixture->bridge, &newer.known, &buffer));
    REFUSED(VIA_ERROR_INVALID_DESCRIPTOR, "struct_size",
            via_buffer_create(fixture->bridge, &(via_buffer_desc){.size = STAMP_SIZE}, &buffer));

    via_buffer_desc older = {offsetof(via_buffer_desc, usage), STAMP_SIZE, "old", .usage = ~0U};
    VIA_TRY(via_buffer_create(fixture->bridge, &older, &buffer));
    return via_resource_destroy(fixture->bridge, buffer);
}

const fixture_case argument_cases[] = {
    {"argument.null_pointers", null_pointers, ANY_PATH},
    {"argument.public_names", public_names, ANY_PATH},
    {"argument.bad_sizes", bad_sizes, ANY_PATH},
    {"argument.empty_batches", empty_batches, ANY_PATH},
    {"argument.unknown_values", unknown_values, ANY_PATH},
    {"argument.unknown_vulkan_values", unknown_vulkan_values, NEEDS_VULKAN},
    {"argument.descriptors_of_other_releases", descriptors_of_other_releases, ANY_PATH},
    {0},
};
