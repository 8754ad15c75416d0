/* What is particular to a compute side on a caller's runtime. */
#include "os/clock.h"
#include "tests/conformance/cases/cases.h"
#include "tests/conformance/fixture/steps.h"

#include <viaduct/image.h>
#include <viaduct/runtime.h>
#include <viaduct/scan.h>
#include <viaduct/view.h>

#define PAUSE_US 50000
#define SIDE 32

static int count_none(int *count)
{
    *count = 0;
    return 0;
}

static int fail_to_describe(void *properties, int device)
{
    (void)properties;
    (void)device;
    return 1; /* InvalidValue */
}

static via_status bad_tables_are_refused(fixture *fixture)
{
    via_bridge *bridge = NULL;
    via_runtime table = *fixture->desc.runtime;
    via_bridge_desc desc = fixture->desc;
    desc.runtime = NULL;
    REFUSED(VIA_ERROR_INVALID_ARGUMENT, "desc->runtime", via_bridge_create(&desc, &bridge));
    desc.runtime = &table;
    desc.compute = VIA_COMPUTE_CPU;
    REFUSED(VIA_ERROR_INVALID_ARGUMENT, "another compute side", via_bridge_create(&desc, &bridge));

    desc.compute = VIA_COMPUTE_DEFAULT;
    table.struct_size = offsetof(via_runtime, external_memory_destroy);
    REFUSED(VIA_ERROR_INVALID_ARGUMENT, "via_runtime.external_memory_destroy",
            via_bridge_create(&desc, &bridge));
    table.struct_size = offsetof(via_runtime, host_unpin);
    REFUSED(VIA_ERROR_INVALID_ARGUMENT, "via_runtime.host_unpin",
            via_bridge_create(&desc, &bridge));

    table.struct_size = offsetof(via_runtime, device_pci_address);
    desc.transport = VIA_TRANSPORT_DEFAULT;
    desc.flags = 0;
    if (desc.api != VIA_API_D3D11)
        REFUSED(VIA_ERROR_UNSUPPORTED, "VIA_BRIDGE_ALLOW_STAGED",
                via_bridge_create(&desc, &bridge));

    desc.flags = VIA_BRIDGE_ALLOW_STAGED | VIA_BRIDGE_ALLOW_CPU;
    table.device_properties = fail_to_describe;
    REFUSED(VIA_ERROR_DRIVER, "device_properties failed", via_bridge_create(&desc, &bridge));
    table.device_count = count_none;
    REFUSED(VIA_ERROR_NO_DEVICE, "finds no device", via_bridge_create(&desc, &bridge));
    return VIA_OK;
}

static via_status kernels_are_refused(fixture *fixture)
{
    via_scanner scanner;
    CHECK(fixture->info->compute == VIA_COMPUTE_RUNTIME && fixture->info->capabilities == 0);
    REFUSED(VIA_ERROR_UNSUPPORTED, "no kernel for scans",
            via_scanner_create(fixture->bridge, &scanner));
    if (fixture->imports)
        REFUSED(VIA_ERROR_UNSUPPORTED, "only buffers",
                via_image_check(fixture->bridge,
                                &VIA_DESC(via_image_desc, .width = SIDE, .height = SIDE), NULL));
    return VIA_OK;
}

/* The first stream is destroyed while its kernel runs, so the second may get its handle. */
static via_status a_new_stream_follows_a_destroyed_one(fixture *fixture)
{
    const via_runtime *table = fixture->desc.runtime;
    via_resource buffer;
    VIA_TRY(fixture_buffer(fixture, STAMP_SIZE, &buffer));
    for (uint32_t stamp = 1; stamp <= 2; stamp++) {
        via_stream stream = NULL;
        CHECK(table->stream_create(&stream) == 0);
        VIA_TRY(kernel_stamp(fixture, stream, buffer, stamp, stamp == 1 ? PAUSE_US : 0));
        CHECK(table->stream_destroy(stream) == 0);
    }
    via_clock_sleep(2 * VIA_NS_PER_US * PAUSE_US);
    return graphics_expect(fixture, buffer, 0, &(uint32_t){2}, STAMP_SIZE);
}

static via_status polling_leaves_no_error(fixture *fixture)
{
    via_resource buffer;
    VIA_TRY(fixture_buffer(fixture, STAMP_SIZE, &buffer));
    VIA_TRY(kernel_stamp(fixture, fixture->stream, buffer, 1, PAUSE_US));
    VIA_TRY(via_resource_wait(fixture->bridge, buffer));
    CHECK(fixture->desc.runtime->peek_error() == 0);
    return VIA_OK;
}

static via_status draw_a_point(fixture *fixture, via_view *view)
{
    static uint32_t pixels[SIDE * SIDE];
    via_bridge *bridge = via_view_get_bridge(view);
    via_point point = {.colour = VIA_COLOUR(255, 0, 0, 255)};
    via_points_desc points =
        VIA_DESC(via_points_desc, .count = 1, .blend = VIA_BLEND_DEPTH, .radius = 2);
    via_mapping mapped;
    VIA_TRY(via_buffer_create(bridge, &VIA_DESC(via_buffer_desc, .size = sizeof point),
                              &points.buffer));
    VIA_TRY(via_map(bridge, &(via_access){points.buffer, VIA_DISCARD}, 1, NULL, &mapped));
    VIA_TRY(via_memory_write(bridge, mapped.pointer, &point, sizeof point, NULL));
    VIA_TRY(via_unmap(bridge, &points.buffer, 1, NULL));

    CHECK(via_bridge_get_info(bridge)->transport == fixture->info->transport);
    VIA_TRY(via_view_draw(view, &VIA_DESC(via_frame_desc, .points = &points)));
    VIA_TRY(via_view_read(view, pixels, sizeof pixels));
    CHECK(pixels[SIDE * SIDE / 2 + SIDE / 2] == point.colour && pixels[0] != point.colour);
    REFUSED(VIA_ERROR_UNSUPPORTED, "has no kernel for", via_view_draw(view, NULL));
    return VIA_OK;
}

static via_status the_pipeline_draws_points(fixture *fixture)
{
    via_view *view = NULL;
    REFUSED(VIA_ERROR_UNSUPPORTED, "VIA_RASTER_PIPELINE",
            via_view_create(&VIA_DESC(via_view_desc, .bridge = &fixture->desc), &view));
    VIA_TRY(via_view_create(&VIA_DESC(via_view_desc, .bridge = &fixture->desc, .width = SIDE,
                                      .height = SIDE, .flags = VIA_VIEW_HEADLESS,
                                      .raster = VIA_RASTER_PIPELINE),
                            &view));
    via_status status = draw_a_point(fixture, view);
    return VIA_FIRST_FAILURE(status, via_view_destroy(view));
}

const fixture_case runtime_cases[] = {
    {"runtime.bad_tables_are_refused", bad_tables_are_refused, NEEDS_RUNTIME},
    {"runtime.polling_leaves_no_error", polling_leaves_no_error, NEEDS_RUNTIME},
    {"runtime.kernels_are_refused", kernels_are_refused, NEEDS_RUNTIME},
    {"runtime.a_new_stream_follows_a_destroyed_one", a_new_stream_follows_a_destroyed_one,
     NEEDS_RUNTIME},
    {"runtime.the_pipeline_draws_points", the_pipeline_draws_points, NEEDS_RUNTIME | NEEDS_KHRONOS},
    {0},
};
