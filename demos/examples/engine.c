/* An engine with its own device, its own submits and three frames in flight, whose buffers are
 * suballocated by the Vulkan Memory Allocator. Their block is imported once. */
#include "demos/examples/example.h"
#include "demos/examples/renderer.h"

#include <viaduct/vulkan.h>

#include <vk_mem_alloc.h>

#define EXPORTED VK_EXTERNAL_MEMORY_HANDLE_TYPE_OPAQUE_FD_BIT

typedef struct engine {
    renderer renderer;
    via_bridge *bridge;
    bool cuda;
    VmaAllocator allocator;
    VkBuffer buffers[FRAMES_IN_FLIGHT];
    VmaAllocation allocations[FRAMES_IN_FLIGHT];
    via_resource resources[FRAMES_IN_FLIGHT];
} engine;

static void create_device(engine *engine)
{
    renderer *r = &engine->renderer;
    renderer_start(r);

    via_vk_needs needs;
    via_vk_desc vk = VIA_DESC(via_vk_desc, .get_instance_proc_addr = vkGetInstanceProcAddr,
                              .instance = r->instance);
    via_bridge_desc desc = VIA_DESC(via_bridge_desc, .vulkan = &vk, .flags = VIA_BRIDGE_ALLOW_CPU);
    check(via_vk_query_needs(&desc, &needs));
    renderer_open(r, needs.physical_device, needs.graphics_family, needs.device_extensions,
                  needs.device_extension_count, &needs.features);

    vk.physical_device = r->gpu;
    vk.device = r->device;
    vk.queues = &(via_vk_queue){r->queue, r->family};
    vk.queue_count = 1;
    vk.device_extensions = needs.device_extensions;
    vk.device_extension_count = needs.device_extension_count;
    check(via_bridge_create(&desc, &engine->bridge));
    engine->cuda = needs.compute == VIA_COMPUTE_CUDA;
}

/* CUDA needs exportable memory. The CPU side needs it mapped instead. */
static void create_allocator(engine *engine)
{
    VkExternalMemoryHandleTypeFlags handle_types[VK_MAX_MEMORY_TYPES];
    for (size_t type = 0; type < VK_MAX_MEMORY_TYPES; type++)
        handle_types[type] = engine->cuda ? EXPORTED : 0;

    VmaAllocatorCreateInfo info = {
        .instance = engine->renderer.instance,
        .physicalDevice = engine->renderer.gpu,
        .device = engine->renderer.device,
        .vulkanApiVersion = VK_API_VERSION_1_2,
        .pTypeExternalMemoryHandleTypes = handle_types,
    };
    vk_check(vmaCreateAllocator(&info, &engine->allocator));
}

static void create_buffer(engine *engine, uint32_t slot)
{
    VkExternalMemoryBufferCreateInfo external = {
        VK_STRUCTURE_TYPE_EXTERNAL_MEMORY_BUFFER_CREATE_INFO, NULL, EXPORTED};
    VkBufferCreateInfo info = {
        .sType = VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO,
        .pNext = engine->cuda ? &external : NULL,
        .size = BYTES,
        .usage = VK_BUFFER_USAGE_TRANSFER_SRC_BIT,
    };
    VmaAllocationCreateInfo wanted = {
        .flags = engine->cuda ? 0 : VMA_ALLOCATION_CREATE_MAPPED_BIT,
        .requiredFlags = engine->cuda ? VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT
                                      : VK_MEMORY_PROPERTY_HOST_COHERENT_BIT,
    };
    vk_check(vmaCreateBuffer(engine->allocator, &info, &wanted, &engine->buffers[slot],
                             &engine->allocations[slot], NULL));

    VmaAllocationInfo2 found;
    vmaGetAllocationInfo2(engine->allocator, engine->allocations[slot], &found);
    const VmaAllocationInfo *place = &found.allocationInfo;
    via_vk_object_desc desc = {
        .struct_size = sizeof desc,
        .buffer = engine->buffers[slot],
        .buffer_info = &info,
        .memory = place->deviceMemory,
        .memory_size = found.blockSize,
        .offset = place->offset,
        .dedicated = found.dedicatedMemory,
        .mapped = engine->cuda ? NULL : (char *)place->pMappedData - place->offset,
        .label = "particles",
    };
    check(via_vk_adopt(engine->bridge, &desc, &engine->resources[slot]));
}

/* The use's waits and signal join the engine's own submit. */
static void submit(const renderer *r, uint32_t slot, const via_vk_use *use)
{
    VkTimelineSemaphoreSubmitInfo values = {VK_STRUCTURE_TYPE_TIMELINE_SEMAPHORE_SUBMIT_INFO,
                                            NULL,
                                            use->wait_count,
                                            use->wait_values,
                                            1,
                                            &use->signal_value};
    VkSubmitInfo info = {
        .sType = VK_STRUCTURE_TYPE_SUBMIT_INFO,
        .pNext = &values,
        .waitSemaphoreCount = use->wait_count,
        .pWaitSemaphores = use->wait_semaphores,
        .pWaitDstStageMask = use->wait_stages,
        .commandBufferCount = 1,
        .pCommandBuffers = &r->commands[slot],
        .signalSemaphoreCount = 1,
        .pSignalSemaphores = &use->signal_semaphore,
    };
    vk_check(vkQueueSubmit(r->queue, 1, &info, r->fences[slot]));
}

static void run_frame(const engine *engine, uint32_t frame)
{
    const renderer *r = &engine->renderer;
    size_t slot = frame % FRAMES_IN_FLIGHT;
    via_resource particles = engine->resources[slot];

    via_mapping mapped;
    check(via_map(engine->bridge, &(via_access){particles, VIA_DISCARD}, 1, NULL, &mapped));
    launch_step(engine->bridge, mapped.pointer, frame, NULL);
    check(via_unmap(engine->bridge, &particles, 1, NULL));

    VkCommandBuffer commands = renderer_begin(r, (uint32_t)slot);
    if (frame >= FRAMES_IN_FLIGHT)
        require_frame(r->shown + slot * WORDS, frame - FRAMES_IN_FLIGHT);

    via_vk_use use;
    via_vk_access access = {.resource = particles,
                            .stages = VK_PIPELINE_STAGE_TRANSFER_BIT,
                            .access = VK_ACCESS_TRANSFER_READ_BIT};
    check(via_vk_begin(engine->bridge, &access, 1, r->queue, &use));
    check(via_vk_record_opening(engine->bridge, &use, commands));
    renderer_draw(r, (uint32_t)slot, engine->buffers[slot]);
    check(via_vk_record_closing(engine->bridge, &use, commands));
    vk_check(vkEndCommandBuffer(commands));
    submit(r, (uint32_t)slot, &use);
    check(via_vk_commit(engine->bridge, &use));
}

int main(void)
{
    engine engine;
    create_device(&engine);
    create_allocator(&engine);
    for (uint32_t slot = 0; slot < FRAMES_IN_FLIGHT; slot++)
        create_buffer(&engine, slot);
    for (uint32_t frame = 0; frame < 1000; frame++)
        run_frame(&engine, frame);

    via_counters counters = {.struct_size = sizeof counters};
    check(via_bridge_get_counters(engine.bridge, &counters));
    require(counters.imports == (engine.cuda ? 1 : 0), "the block was imported more than once");

    vk_check(vkDeviceWaitIdle(engine.renderer.device));
    check(via_bridge_destroy(engine.bridge));
    for (uint32_t slot = 0; slot < FRAMES_IN_FLIGHT; slot++)
        vmaDestroyBuffer(engine.allocator, engine.buffers[slot], engine.allocations[slot]);
    vmaDestroyAllocator(engine.allocator);
    renderer_close(&engine.renderer);
    return 0;
}
