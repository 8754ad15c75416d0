/* The viewer's event queue and controls, without a window. */
#include "tests/unit/unit.h"
#include "view/input/controls.h"

#include <math.h>

#define assert_near(found, expected) assert_true(fabs((double)(found) - (expected)) < 1e-5)

static via_event_queue queue;
static via_controls controls;
static via_camera camera;
static via_view_info info;

/* The picture is 100 pixels and, at the target, 2 units high. */
static int reset(void **state)
{
    (void)state;
    queue = (via_event_queue){0};
    controls = (via_controls){0};
    camera = (via_camera){.distance = 1, .field_of_view = (float)M_PI_2};
    info = (via_view_info){.next_height = 100};
    return 0;
}

static void update(void)
{
    via_controls_update(&controls, &queue, &camera, &info);
}

static void point(float x, float y, uint32_t buttons, bool shift)
{
    via_event_push(&queue,
                   (via_event){VIA_EVENT_POINTER, .pointer = {{x, y}, buttons, shift, true}});
}

static void press(uint32_t key)
{
    via_event_push(&queue, (via_event){VIA_EVENT_KEY, .key = key});
}

/* From (10, 20) to (35, 30), in more steps than the queue has places. */
static void drag(uint32_t buttons, bool shift)
{
    for (int step = 0; step <= 1000; step++)
        point(10 + (float)step / 40, 20 + (float)step / 100, buttons, shift);
}

static void the_left_button_orbits_only_while_it_is_down(void **state)
{
    (void)state;
    point(90, 90, 0, false);
    drag(VIA_BUTTON_LEFT, false);
    update();
    assert_true(info.dragging && info.hovering && info.cursor[0] == 35 && info.cursor[1] == 30);

    point(35, 30, 0, false);
    point(70, 80, 0, false);
    update();
    assert_true(!info.dragging && info.cursor[0] == 70 && info.cursor[1] == 80);
    assert_near(camera.yaw, -M_PI / 4);
    assert_near(camera.pitch, M_PI / 10);
    assert_true(camera.target[0] == 0 && camera.target[2] == 0);
}

static void every_other_drag_pans(void **state)
{
    const struct {
        uint32_t buttons;
        bool shift;
        bool pan_only;
    } drags[] = {
        {VIA_BUTTON_RIGHT, false, false},
        {VIA_BUTTON_MIDDLE, false, false},
        {VIA_BUTTON_LEFT | VIA_BUTTON_RIGHT, false, false},
        {VIA_BUTTON_LEFT, true, false},
        {VIA_BUTTON_LEFT, false, true},
    };
    for (size_t i = 0; i < VIA_COUNT(drags); i++) {
        (void)reset(state);
        controls.pan_only = drags[i].pan_only;
        drag(drags[i].buttons, drags[i].shift);
        update();
        assert_near(camera.target[0], -0.5);
        assert_near(camera.target[2], 0.2);
        assert_true(camera.yaw == 0 && camera.pitch == 0);
    }
}

static void the_wheel_zooms_and_is_reported_once(void **state)
{
    (void)state;
    via_event_push(&queue, (via_event){VIA_EVENT_WHEEL, .notches = 3});
    via_event_push(&queue, (via_event){VIA_EVENT_WHEEL, .notches = -1});
    update();
    assert_true(info.wheel == 2);
    update();
    assert_true(info.wheel == 0);
    assert_near(camera.distance, 0.87 * 0.87);
}

static void keys_come_in_order_and_in_lower_case(void **state)
{
    (void)state;
    const uint32_t pressed[] = {'Q', ' ', 0x416, VIA_KEY_LEFT};
    const uint32_t expected[] = {'q', ' ', 0x436, VIA_KEY_LEFT, VIA_KEY_NONE};
    for (size_t i = 0; i < VIA_COUNT(pressed); i++) {
        drag(0, false);
        press(pressed[i]);
    }
    update();
    for (size_t i = 0; i < VIA_COUNT(expected); i++)
        assert_int_equal(via_controls_next_key(&controls), expected[i]);
}

static void a_flood_keeps_the_oldest_keys(void **state)
{
    (void)state;
    for (int round = 0; round < 3; round++) {
        for (uint32_t i = 0; i < 100 + 100 * (uint32_t)round; i++)
            press(VIA_KEY_LEFT + i);
        update();
        for (uint32_t i = 0; i < VIA_QUEUED_KEYS; i++)
            assert_int_equal(via_controls_next_key(&controls), VIA_KEY_LEFT + i);
        assert_int_equal(via_controls_next_key(&controls), VIA_KEY_NONE);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_setup(the_left_button_orbits_only_while_it_is_down, reset),
        cmocka_unit_test_setup(every_other_drag_pans, reset),
        cmocka_unit_test_setup(the_wheel_zooms_and_is_reported_once, reset),
        cmocka_unit_test_setup(keys_come_in_order_and_in_lower_case, reset),
        cmocka_unit_test_setup(a_flood_keeps_the_oldest_keys, reset),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
