/* One process simulates and another shows the frames, through one ring and with no copy.
 * The argument is the number of frames. Kill either process, and the other ends with an error. */
#include "demos/examples/example.h"
#include "demos/examples/renderer.h"

#include <viaduct/vulkan.h>

#include <stdio.h>
#include <stdlib.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

static via_bridge *open_link(int socket, via_link *link)
{
    via_bridge *bridge = NULL;
    check(via_bridge_create(&VIA_DESC(via_bridge_desc, .flags = VIA_BRIDGE_ALLOW_CPU), &bridge));
    check(via_link_create(bridge, &VIA_DESC(via_link_desc, .socket = socket), link));
    return bridge;
}

static void simulate(int socket, uint32_t frames)
{
    via_link link;
    via_ring ring;
    via_bridge *bridge = open_link(socket, &link);
    via_buffer_desc slot =
        VIA_DESC(via_buffer_desc, .size = BYTES, .usage = VIA_USAGE_SHARED, .label = "frames");
    check(via_ring_create(
        bridge, &VIA_DESC(via_ring_desc, .buffer = &slot, .flags = VIA_RING_BLOCKING), &ring));
    check(via_link_send_ring(bridge, link, ring, VIA_RING_CONSUMER));

    for (uint32_t frame = 1; frame <= frames; frame++) {
        via_mapping mapped;
        check(via_ring_map(bridge, ring, NULL, &mapped, NULL));
        launch_step(bridge, mapped.pointer, frame, NULL);
        check(via_ring_unmap(bridge, ring, NULL));
    }

    /* The last frames are still on their way, so the link stays until the other end closes it. */
    via_parcel nothing;
    require(via_link_receive(bridge, link, &nothing) == VIA_ERROR_PEER_GONE, via_error_message());
    check(via_bridge_destroy(bridge));
}

static void draw(via_bridge *bridge, const renderer *r, via_resource frame)
{
    VkBuffer vertices = NULL;
    check(via_vk_get_buffer(bridge, frame, &vertices));
    VkCommandBuffer commands = renderer_begin(r, 0);
    renderer_draw(r, 0, vertices);
    vk_check(vkEndCommandBuffer(commands));
    check(via_vk_submit(bridge, &VIA_DESC(via_vk_submit_desc, .fence = r->fences[0],
                                          .accesses = &(via_vk_access){.resource = frame},
                                          .access_count = 1, .command_buffers = &commands,
                                          .command_buffer_count = 1)));
    vk_check(vkWaitForFences(r->device, 1, r->fences, VK_TRUE, UINT64_MAX));
}

static void show(int socket, uint32_t frames)
{
    via_link link;
    via_parcel parcel;
    via_bridge *bridge = open_link(socket, &link);
    check(via_link_receive(bridge, link, &parcel));
    require(printf("showing\n") > 0 && fflush(stdout) == 0, "cannot write");

    /* This renderer borrows the bridge's device. */
    const via_vk_info *vk = via_vk_get_info(bridge);
    renderer r = {.gpu = vk->physical_device, .device = vk->device, .family = vk->graphics.family};
    renderer_furnish(&r);

    for (uint32_t frame = 1; frame <= frames; frame++) {
        via_ring_slot slot;
        check(via_ring_take(bridge, parcel.ring, &slot));
        draw(bridge, &r, slot.resource);
        check(via_ring_release(bridge, parcel.ring));
        require_frame(r.shown, frame);
    }
    renderer_empty(&r);
    check(via_bridge_destroy(bridge));
}

int main(int count, char **arguments)
{
    uint32_t frames = count > 1 ? (uint32_t)strtoul(arguments[1], NULL, 10) : 500;
    int sockets[2];
    require(socketpair(AF_UNIX, SOCK_STREAM, 0, sockets) == 0, "cannot make a socket");

    /* Neither CUDA nor Vulkan survives a fork, so it comes first. */
    pid_t child = fork();
    require(child >= 0 && close(sockets[child != 0]) == 0, "cannot start a process");
    if (child == 0) {
        simulate(sockets[1], frames);
        return 0;
    }

    int status = 0;
    require(printf("simulating in process %d\n", child) > 0, "cannot write");
    show(sockets[0], frames);
    return waitpid(child, &status, 0) != child || status != 0;
}
