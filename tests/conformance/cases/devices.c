/* Pairing the right devices, and the limits of a bridge. */
#include "tests/conformance/cases/cases.h"
#include "tests/conformance/fixture/steps.h"
#include "tests/conformance/renderer/vk_renderer.h"

#include <viaduct/machine.h>

#define NO_SUCH_DEVICE 1000

static via_status compare_uuids(const fixture *fixture, const via_machine *machine)
{
    const via_kit *kit = &((vk_renderer *)fixture->renderer)->kit;
    VkPhysicalDeviceIDProperties ids = {.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_ID_PROPERTIES};
    VkPhysicalDeviceProperties2 properties = {
        .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PROPERTIES_2, .pNext = &ids};
    kit->vk.vkGetPhysicalDeviceProperties2(kit->info.physical_device, &properties);

    for (uint32_t i = 0; i < machine->device_count; i++) {
        const via_device_info *device = machine->devices[i];
        if (strcmp(device->kind, "cuda") == 0 &&
            (int32_t)device->index == fixture->info->cuda_device)
            return fixture_compare(ids.deviceUUID, device->uuid, VIA_UUID_SIZE, "Vulkan's UUID");
    }
    return VIA_FAIL(VIA_ERROR_DRIVER, "the bridge's CUDA device is not among the machine's");
}

static via_status pairs_by_uuid(fixture *fixture)
{
    const via_machine *machine = NULL;
    VIA_TRY(via_machine_probe(&machine));
    via_status status = compare_uuids(fixture, machine);
    via_machine_destroy(machine);
    return status;
}

static via_status unknown_is_refused(fixture *fixture)
{
    via_bridge *bridge = NULL;
    via_bridge_desc desc = fixture->desc;
    desc.device = VIA_DEVICE(NO_SUCH_DEVICE);
    REFUSED(VIA_ERROR_INVALID_ARGUMENT, "1000", via_bridge_create(&desc, &bridge));
    CHECK(!bridge);
    return VIA_OK;
}

static via_status limits_are_refused(fixture *fixture)
{
    static via_access accesses[VIA_MAX_BATCH + 1];
    static via_mapping mapped[VIA_MAX_BATCH + 1];
    via_resource buffer;
    via_ring ring;
    void *memory = NULL;
    REFUSED(VIA_ERROR_LIMIT, "1024",
            via_map(fixture->bridge, accesses, VIA_COUNT(accesses), fixture->stream, mapped));
    REFUSED(VIA_ERROR_INVALID_ARGUMENT, "16",
            fixture_ring(fixture, (via_ring_desc){.slot_count = VIA_MAX_RING_SLOTS + 1}, 1, &ring));
    REFUSED(VIA_ERROR_OUT_OF_MEMORY, "", fixture_buffer(fixture, (size_t)1 << 50, &buffer));
    REFUSED(VIA_ERROR_OUT_OF_MEMORY, "",
            via_memory_create(fixture->bridge, (size_t)1 << 50, &memory));

    VIA_TRY(fixture_buffer(fixture, STAMP_SIZE, &buffer));
    return graphics_expect(fixture, buffer, 0, &(uint32_t){0}, STAMP_SIZE);
}

const fixture_case device_cases[] = {
    {"device.pairs_by_uuid", pairs_by_uuid,
     NEEDS_CUDA | NEEDS_VULKAN | NEEDS_ONE_COPY | NEEDS_TIMELINES},
    {"device.unknown_is_refused", unknown_is_refused, NEEDS_VULKAN | NEEDS_TIMELINES},
    {"device.limits_are_refused", limits_are_refused, ANY_PATH},
    {0},
};
