/* An engine's own Vulkan device. */
#include "tests/conformance/cases/cases.h"
#include "tests/conformance/fixture/steps.h"
#include "tests/conformance/renderer/vk_renderer.h"

typedef struct engine {
    via_vk_table vk;
    via_vk_needs needs;
    via_vk_queue queues[2];
    via_vk_desc vulkan;
    via_bridge_desc desc;
    int locks;
    int unlocks;
} engine;

static void lock_queue(void *user, VkQueue queue)
{
    (void)queue;
    ((engine *)user)->locks++;
}

static void unlock_queue(void *user, VkQueue queue)
{
    (void)queue;
    ((engine *)user)->unlocks++;
}

/* It borrows the trial's instance, which has the validation layer. */
static via_status open_engine(const trial *trial, engine *engine)
{
    const via_kit *kit = &((vk_painter *)trial->painter)->kit;
    via_vk_needs *needs = &engine->needs;
    *engine = (struct engine){.vk = kit->vk, .desc = trial->desc};
    engine->vulkan =
        VIA_DESC(via_vk_desc, .get_instance_proc_addr = kit->info.get_instance_proc_addr,
                 .instance = kit->info.instance, .lock_queue = lock_queue,
                 .unlock_queue = unlock_queue, .lock_user = engine);
    engine->desc.vulkan = &engine->vulkan;
    VIA_TRY(via_vk_query_needs(&engine->desc, needs));
    CHECK(needs->physical_device == kit->info.physical_device &&
          needs->transport == trial->info->transport);

    VkDeviceQueueCreateInfo queues[2];
    for (size_t i = 0; i < 2; i++) {
        engine->queues[i].family = i ? needs->copy_family : needs->graphics_family;
        queues[i] = (VkDeviceQueueCreateInfo){
            VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO, NULL, 0, engine->queues[i].family, 1, NULL};
    }
    queues[0].pQueuePriorities = queues[1].pQueuePriorities = &(float){1};
    VkDeviceCreateInfo info = {
        .sType = VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO,
        .pNext = &needs->features,
        .queueCreateInfoCount = needs->copy_family == needs->graphics_family ? 1 : 2,
        .pQueueCreateInfos = queues,
        .enabledExtensionCount = needs->device_extension_count,
        .ppEnabledExtensionNames = needs->device_extensions,
    };
    VIA_TRY(VIA_VK(&engine->vk, vkCreateDevice, needs->physical_device, &info, NULL,
                   &engine->vulkan.device));
    via_vk_table_load_device(&engine->vk, engine->vulkan.device);
    for (size_t i = 0; i < 2; i++)
        engine->vk.vkGetDeviceQueue(engine->vulkan.device, engine->queues[i].family, 0,
                                    &engine->queues[i].queue);

    engine->vulkan.physical_device = needs->physical_device;
    engine->vulkan.queues = engine->queues;
    engine->vulkan.queue_count = info.queueCreateInfoCount;
    engine->vulkan.device_extensions = needs->device_extensions;
    engine->vulkan.device_extension_count = needs->device_extension_count;
    return VIA_OK;
}

static via_status work_on_engine(trial *trial)
{
    const engine *engine = trial->desc.vulkan->lock_user;
    via_resource buffer;
    VIA_TRY(trial_buffer(trial, STAMP_SIZE, &buffer));
    VIA_TRY(kernel_stamp(trial, trial->stream, buffer, 7, 2000));
    CHECK(engine->locks == 0);

    VIA_TRY(graphics_expect(trial, buffer, 0, &(uint32_t){7}, STAMP_SIZE));
    CHECK(engine->locks == 1 && engine->unlocks == 1);
    REFUSED(VIA_ERROR_MISSING_EXTENSION, "bufferDeviceAddress",
            via_buffer_create(trial->bridge,
                              &VIA_DESC(via_buffer_desc, .size = 4,
                                        .api_usage = VK_BUFFER_USAGE_SHADER_DEVICE_ADDRESS_BIT),
                              &buffer));
    return VIA_OK;
}

static via_status adopts_a_device(trial *trial)
{
    engine engine;
    via_bridge *bridge = NULL;
    VIA_TRY(open_engine(trial, &engine));
    VIA_TRY(trial_elsewhere(trial, &engine.desc, work_on_engine));

    if (engine.vulkan.device_extension_count-- != 0)
        REFUSED(VIA_ERROR_MISSING_EXTENSION, "VK_KHR_external_semaphore_fd",
                via_bridge_create(&engine.desc, &bridge));
    engine.vk.vkDestroyDevice(engine.vulkan.device, NULL);
    return VIA_OK;
}

static via_status device_addresses(trial *trial)
{
    const via_kit *kit = &((vk_painter *)trial->painter)->kit;
    via_resource buffer;
    VkBufferDeviceAddressInfo info = {.sType = VK_STRUCTURE_TYPE_BUFFER_DEVICE_ADDRESS_INFO};
    via_buffer_desc desc = VIA_DESC(via_buffer_desc, .size = 4,
                                    .api_usage = VK_BUFFER_USAGE_SHADER_DEVICE_ADDRESS_BIT);
    via_status status = via_buffer_create(trial->bridge, &desc, &buffer);
    VIA_TRY(status == VIA_ERROR_MISSING_EXTENSION
                ? trial_skip(trial, "the device has no buffer addresses")
                : status);

    VIA_TRY(trial_keep(trial, buffer));
    VIA_TRY(via_vk_get_buffer(trial->bridge, buffer, &info.buffer));
    CHECK(kit->vk.vkGetBufferDeviceAddress(kit->device, &info) != 0);
    VIA_TRY(kernel_stamp(trial, trial->stream, buffer, 7, 0));
    return graphics_expect(trial, buffer, 0, &(uint32_t){7}, STAMP_SIZE);
}

const trial_case engine_cases[] = {
    {"engine.adopts_a_device", adopts_a_device, NEEDS_VULKAN},
    {"engine.device_addresses", device_addresses, NEEDS_VULKAN},
    {0},
};
