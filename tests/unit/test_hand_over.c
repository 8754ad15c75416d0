/* Failures in the middle of a hand-over, on a stand-in for a driver that maps and unmaps itself. */
#include "interop/bridge.h"
#include "unit.h"

static int mapped_by_driver;

static via_status driver_map(via_graphics_side *side, const via_batch *batch, via_stream stream)
{
    (void)side;
    (void)stream;
    mapped_by_driver += (int)batch->count;
    return VIA_OK;
}

static via_status driver_unmap(via_graphics_side *side, const via_batch *batch, via_stream stream)
{
    (void)side;
    (void)stream;
    mapped_by_driver -= (int)batch->count;
    return VIA_OK;
}

static via_status fail_to_record(via_compute_side *side, via_event *event, via_stream stream)
{
    (void)side;
    (void)event;
    (void)stream;
    return VIA_FAIL(VIA_ERROR_OUT_OF_MEMORY, "no room for an event");
}

static void the_driver_is_never_asked_to_unmap_twice(void **state)
{
    (void)state;
    via_bridge *bridge = NULL;
    via_resource buffer;
    via_mapping mapped;
    assert_ok(via_bridge_create(
        &VIA_DESC(via_bridge_desc, .compute = VIA_COMPUTE_CPU, .api = VIA_API_NONE), &bridge));
    via_graphics_ops graphics = *bridge->graphics->ops;
    via_compute_ops failing = *bridge->compute->ops;
    const via_compute_ops *working = bridge->compute->ops;
    graphics.map = driver_map;
    graphics.unmap = driver_unmap;
    failing.event_record = fail_to_record;
    bridge->graphics->ops = &graphics;

    assert_ok(via_buffer_create(bridge, &VIA_DESC(via_buffer_desc, .size = 4), &buffer));
    assert_ok(via_map(bridge, &(via_access){buffer, VIA_READ}, 1, NULL, &mapped));
    bridge->compute->ops = &failing;
    assert_int_equal(via_unmap(bridge, &buffer, 1, NULL), VIA_ERROR_OUT_OF_MEMORY);
    bridge->compute->ops = working;

    assert_int_equal(via_unmap(bridge, &buffer, 1, NULL), VIA_ERROR_DEVICE_LOST);
    assert_int_equal(mapped_by_driver, 0);
    assert_ok(via_bridge_destroy(bridge));
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(the_driver_is_never_asked_to_unmap_twice)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
