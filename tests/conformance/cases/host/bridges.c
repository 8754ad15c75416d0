/* The core library inside a host, which is checked after every call. */
#include "tests/conformance/cases/cases.h"
#include "tests/conformance/fixture/system.h"
#include "tests/conformance/host/host.h"

#include <viaduct/d3d11.h>
#include <viaduct/d3d12.h>
#include <viaduct/module.h>
#include <viaduct/scan.h>
#include <viaduct/vulkan.h>

#define WORDS 4
#define ABSENT_DEVICE 99

static via_status use_in_graphics(host_program *host, via_bridge *bridge, via_resource resource)
{
    via_gl_use use;
    if (host->fixture->desc.api == VIA_API_OPENGL) {
        HOSTED(via_gl_begin(bridge, &(via_access){resource, VIA_READ_WRITE}, 1, &use));
        HOSTED(via_gl_end(bridge, use));
    } else if (host->fixture->desc.api == VIA_API_D3D11) {
        via_d3d11_use direct3d;
        HOSTED(via_d3d11_begin(bridge, &(via_access){resource, VIA_READ_WRITE}, 1, &direct3d));
        HOSTED(via_d3d11_end(bridge, direct3d));
    } else if (host->fixture->desc.api == VIA_API_D3D12) {
        via_d3d12_access access = {.resource = resource};
        HOSTED(via_d3d12_submit(
            bridge, &VIA_DESC(via_d3d12_submit_desc, .accesses = &access, .access_count = 1)));
    } else {
        HOSTED(
            via_vk_submit(bridge, &VIA_DESC(via_vk_submit_desc, .access_count = 1,
                                            .accesses = &(via_vk_access){.resource = resource})));
    }
    return VIA_OK;
}

static via_status scan_a_buffer(host_program *host, via_bridge *bridge, via_stream stream)
{
    via_resource buffer;
    via_scanner scanner;
    via_mapping mapped;
    uint32_t words[WORDS] = {1, 2, 3, 4};
    HOSTED(via_buffer_create(bridge, &VIA_DESC(via_buffer_desc, .size = sizeof words), &buffer));
    HOSTED(via_scanner_create(bridge, &scanner));
    HOSTED(via_map(bridge, &(via_access){buffer, VIA_DISCARD}, 1, stream, &mapped));
    HOSTED(via_memory_write(bridge, mapped.pointer, words, sizeof words, stream));
    HOSTED(via_scan(bridge, scanner,
                    &VIA_DESC(via_scan_desc, .input = mapped.pointer, .output = mapped.pointer,
                              .count = WORDS, .type = VIA_SCALAR_U32, .stream = stream)));
    HOSTED_REFUSAL(VIA_ERROR_STILL_MAPPED, "", via_resource_destroy(bridge, buffer));
    HOSTED(via_unmap(bridge, &buffer, 1, stream));

    VIA_TRY(use_in_graphics(host, bridge, buffer));
    HOSTED(via_map(bridge, &(via_access){buffer, VIA_READ}, 1, stream, &mapped));
    HOSTED(via_memory_read(bridge, mapped.pointer, words, sizeof words, stream));
    HOSTED(via_unmap(bridge, &buffer, 1, stream));
    HOSTED(via_scanner_destroy(bridge, scanner));
    HOSTED(via_resource_destroy(bridge, buffer));
    return fixture_compare(words, (uint32_t[]){1, 3, 6, 10}, sizeof words, "the sums");
}

static via_status pass_an_image(host_program *host, via_bridge *bridge, via_stream stream)
{
    via_ring ring;
    via_ring_slot slot;
    via_mapping mapped;
    via_image_desc image = VIA_DESC(via_image_desc, .width = WORDS, .height = WORDS);
    HOSTED(via_image_check(bridge, &image, NULL));
    HOSTED(via_ring_create(bridge, &VIA_DESC(via_ring_desc, .image = &image), &ring));
    HOSTED(via_ring_map(bridge, ring, stream, &mapped, &slot));
    HOSTED(via_ring_unmap(bridge, ring, stream));
    HOSTED(via_ring_take(bridge, ring, &slot));
    VIA_TRY(use_in_graphics(host, bridge, slot.resource));
    HOSTED(via_ring_release(bridge, ring));
    HOSTED(via_ring_destroy(bridge, ring));
    return VIA_OK;
}

static via_status register_a_buffer(host_program *host, via_bridge *bridge)
{
    const via_gl_table *gl = &host->contexts.gl;
    via_gl_object_desc object = VIA_DESC(via_gl_object_desc, .name = 0);
    via_resource resource;
    gl->CreateBuffers(1, &object.name);
    gl->NamedBufferData(object.name, WORDS, NULL, GL_DYNAMIC_DRAW);

    HOSTED(via_gl_register(bridge, &object, &resource));
    VIA_TRY(use_in_graphics(host, bridge, resource));
    HOSTED(via_gl_register_again(bridge, resource));
    HOSTED(via_resource_destroy(bridge, resource));
    return VIA_OK;
}

/* The peer stops reading, so the send meets a broken socket, which would raise SIGPIPE. */
static via_status lose_a_peer(host_program *host, via_bridge *bridge)
{
    via_link_desc ends[2];
    via_link link;
    via_resource buffer;
    via_buffer_desc desc = VIA_DESC(via_buffer_desc, .size = 1, .usage = VIA_USAGE_SHARED);
    via_status status = host_after(host, via_buffer_create(bridge, &desc, &buffer), "sharing");
    if (status != VIA_OK)
        return status == VIA_ERROR_UNSUPPORTED ? VIA_OK : status;

    CHECK(system_connect(ends));
    HOSTED(via_link_create(bridge, &ends[1], &link));
    HOSTED(via_link_send_resource(bridge, link, buffer));
    HOSTED(via_buffer_create(bridge, &desc, &buffer));
    CHECK(system_stop_reading(&ends[0]));
    HOSTED_REFUSAL(VIA_ERROR_PEER_GONE, "", via_link_send_resource(bridge, link, buffer));
    HOSTED(via_link_destroy(bridge, link));
    CHECK(system_disconnect(&ends[0]) && system_disconnect(&ends[1]));
    return VIA_OK;
}

static via_status create_module(via_bridge *bridge, const char *code, via_module *module)
{
    via_module_input input = {"code", code, 0};
    return via_module_create(bridge, &VIA_DESC(via_module_desc, .inputs = &input, .input_count = 1),
                             module);
}

static via_status launch_a_module(host_program *host, via_bridge *bridge, via_stream stream)
{
#define KERNEL(body) ".version 7.0\n.target sm_75\n.address_size 64\n.entry work() {" body "}"
    via_module module;
    via_launch_desc launch = VIA_DESC(via_launch_desc, .stream = stream);
    if (host->fixture->desc.compute == VIA_COMPUTE_CPU) {
        HOSTED_REFUSAL(VIA_ERROR_UNSUPPORTED, "", create_module(bridge, KERNEL("ret;"), &module));
        return VIA_OK;
    }

    HOSTED_REFUSAL(VIA_ERROR_BAD_MODULE, "", create_module(bridge, KERNEL("nonsense;"), &module));
    HOSTED(create_module(bridge, KERNEL("ret;"), &module));
    HOSTED(via_module_get_function(bridge, module, "work", &launch.function));
    HOSTED(via_launch(bridge, &launch));
    HOSTED(via_module_destroy(bridge, module));
    return VIA_OK;
#undef KERNEL
}

static via_status work(host_program *host, via_bridge *bridge)
{
    const via_bridge_desc *path = &host->fixture->desc;
    via_stream stream = NULL;
    HOSTED(via_stream_create(bridge, &stream));
    VIA_TRY(scan_a_buffer(host, bridge, stream));
    VIA_TRY(pass_an_image(host, bridge, stream));
    VIA_TRY(launch_a_module(host, bridge, stream));
    if (path->transport == VIA_TRANSPORT_EXTERNAL &&
        (path->api == VIA_API_VULKAN || path->api == VIA_API_OPENGL))
        VIA_TRY(lose_a_peer(host, bridge));
    else if (path->api == VIA_API_OPENGL && path->transport != VIA_TRANSPORT_PEER)
        VIA_TRY(register_a_buffer(host, bridge));

    HOSTED(via_stream_destroy(bridge, stream));
    HOSTED(via_bridge_wait(bridge));
    return VIA_OK;
}

static via_status use_bridges(host_program *host)
{
    via_bridge *bridge = NULL;
    via_vk_desc vulkan = VIA_DESC(via_vk_desc, .instance_extension_count = 1,
                                  .instance_extensions = (const char *[]){"VK_VIA_absent"});
    CHECK(via_bridge_create(
              &VIA_DESC(via_bridge_desc, .compute = host->fixture->desc.compute, .vulkan = &vulkan),
              &bridge) != VIA_OK);
    VIA_TRY(host_after(host, VIA_OK, "asking for an absent extension"));

    HOSTED_IF_PRESENT(via_bridge_create(&host->fixture->desc, &bridge));
    VIA_TRY(work(host, bridge));
    HOSTED(via_bridge_destroy(bridge));

    via_bridge_desc absent = host->fixture->desc;
    absent.device = VIA_DEVICE(ABSENT_DEVICE);
    bridge = NULL;
    via_status status = via_bridge_create(&absent, &bridge);
    VIA_TRY(host_after(host, VIA_OK, "asking for an absent device"));

    /* On the CPU side, the current OpenGL context decides the device. */
    CHECK(status != VIA_OK || (absent.api == VIA_API_OPENGL && absent.compute == VIA_COMPUTE_CPU));
    HOSTED(via_bridge_destroy(bridge));
    return VIA_OK;
}

static via_status probe(host_program *host)
{
    const via_machine *machine = NULL;
    via_bridge *bridge = NULL;
    HOSTED(via_machine_probe(&machine));
    via_machine_destroy(machine);
    HOSTED_IF_PRESENT(via_bridge_create(&host->fixture->desc, &bridge));
    HOSTED(via_bridge_destroy(bridge));
    return VIA_OK;
}

static via_status probing(fixture *fixture)
{
    return host_run(fixture, HOST_CUDA | HOST_NO_DISPLAY, probe);
}

/* The host has no Vulkan instance here, so the bridge's is the process's only one. */
static via_status bridges(fixture *fixture)
{
    return host_run(fixture, HOST_CUDA | HOST_NO_DISPLAY, use_bridges);
}

static via_status bridges_beside_vulkan(fixture *fixture)
{
    return host_run(fixture, HOST_CUDA | HOST_VULKAN, use_bridges);
}

static via_status bridges_beside_a_window(fixture *fixture)
{
    return host_run(fixture, HOST_CUDA | HOST_WINDOW, use_bridges);
}

const fixture_case host_bridge_cases[] = {
    {"host.probing", probing, NEEDS_OWN_PROCESS},
    {"host.bridges", bridges, NEEDS_OWN_PROCESS},
    {"host.bridges_beside_vulkan", bridges_beside_vulkan, NEEDS_OWN_PROCESS},
    {"host.bridges_beside_a_window", bridges_beside_a_window, NEEDS_OWN_PROCESS},
    {0},
};
