/* The smallest Vulkan embedding: the renderer keeps its own device. Eight calls are Viaduct's. */
#include "demos/examples/example.h"
#include "demos/examples/renderer.h"

#include <viaduct/vulkan.h>

int main(void)
{
    renderer r;
    renderer_start(&r);

    /* Ask what the device needs, make it, and let the bridge adopt it. */
    via_vk_desc vk = VIA_DESC(via_vk_desc, .instance = r.instance);
    via_bridge_desc desc = VIA_DESC(via_bridge_desc, .vulkan = &vk, .flags = VIA_BRIDGE_ALLOW_CPU);
    via_vk_needs needs;
    check(via_vk_query_needs(&desc, &needs));
    renderer_open(&r, needs.physical_device, needs.graphics_family, needs.device_extensions,
                  needs.device_extension_count, &needs.features);
    vk = VIA_DESC(via_vk_desc, .instance = r.instance, .physical_device = r.gpu, .device = r.device,
                  .queues = &(via_vk_queue){r.queue, r.family}, .queue_count = 1,
                  .device_extensions = needs.device_extensions,
                  .device_extension_count = needs.device_extension_count);
    via_bridge *bridge = NULL;
    check(via_bridge_create(&desc, &bridge));

    via_resource points;
    VkBuffer vertices = NULL;
    check(via_buffer_create(bridge, &VIA_DESC(via_buffer_desc, .size = BYTES), &points));
    check(via_vk_get_buffer(bridge, points, &vertices));

    for (uint32_t frame = 1; frame <= 100; frame++) {
        via_mapping mapped;
        check(via_map(bridge, &(via_access){points, VIA_DISCARD}, 1, NULL, &mapped));
        launch_step(bridge, mapped.pointer, frame, NULL);
        check(via_unmap(bridge, &points, 1, NULL));

        VkCommandBuffer commands = renderer_begin(&r, 0);
        if (frame > 1)
            require_frame(r.shown, frame - 1);
        renderer_draw(&r, 0, vertices);
        vk_check(vkEndCommandBuffer(commands));
        check(via_vk_submit(bridge, &VIA_DESC(via_vk_submit_desc, .fence = r.fences[0],
                                              .accesses = &(via_vk_access){.resource = points},
                                              .access_count = 1, .command_buffers = &commands,
                                              .command_buffer_count = 1)));
    }

    vk_check(vkDeviceWaitIdle(r.device));
    check(via_bridge_destroy(bridge));
    renderer_close(&r);
    return 0;
}
