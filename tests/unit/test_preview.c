/* Arrays, the image layer and previews, as a C program uses them. tests/python has the pictures. */
#include "tests/unit/unit.h"

#include <viaduct/preview.h>

#include "os/platform.h"
#include "os/thread.h"

#include <math.h>

enum {
    SIDE = 8,
    PIXELS = SIDE * SIDE,
    PRODUCERS = 3,
    UPDATES = 200
};

#define GREY(level) VIA_COLOUR(level, level, level, 255)

static via_bridge *open_bridge(void)
{
    via_bridge *bridge = NULL;
    via_bridge_desc desc = unit_bridge;
    desc.api = VIA_API_NONE;
    assert_ok(via_bridge_create(&desc, &bridge));
    return bridge;
}

static via_view_desc small_view(void)
{
    return VIA_DESC(via_view_desc, .bridge = &unit_bridge, .width = SIDE, .height = SIDE,
                    .flags = VIA_VIEW_HEADLESS);
}

static void packing_follows_strides_and_converts(void **state)
{
    (void)state;
    via_bridge *bridge = open_bridge();
    const uint16_t halves[] = {0x3f80, 0xc000, 0x4040}; /* 1, -2 and 3 */
    const char *from = unit_upload(bridge, halves, sizeof halves);
    float found[6] = {0};
    void *to = unit_upload(bridge, found, sizeof found);

    via_array_desc array =
        VIA_DESC(via_array_desc, .memory = from + 4, .type = VIA_SCALAR_BF16,
                 .shape = (uint64_t[]){3, 2}, .strides = (int64_t[]){-2, 0}, .dimensions = 2);
    assert_ok(via_array_pack(bridge, &array, VIA_SCALAR_F32, to, sizeof found, NULL));
    assert_ok(via_memory_read(bridge, to, found, sizeof found, NULL));
    assert_memory_equal(found, ((float[]){3, 3, -2, -2, 1, 1}), sizeof found);

    assert_int_equal(via_array_pack(bridge, &array, VIA_SCALAR_F64, to, sizeof found, NULL),
                     VIA_ERROR_OUT_OF_RANGE);
    assert_int_equal(via_array_pack(bridge, &array, VIA_SCALAR_I64, to, SIZE_MAX, NULL),
                     VIA_ERROR_INVALID_ARGUMENT);
    array.shape = (uint64_t[]){UINT64_C(1) << 32, UINT64_C(1) << 32};
    assert_int_equal(via_array_pack(bridge, &array, VIA_SCALAR_F32, to, SIZE_MAX, NULL),
                     VIA_ERROR_LIMIT);
    assert_ok(via_bridge_destroy(bridge));
}

static void an_image_layer_is_measured_drawn_and_copied(void **state)
{
    (void)state;
    via_view *view = NULL;
    via_view_desc desc = small_view();
    assert_ok(via_view_create(&desc, &view));
    via_bridge *bridge = via_view_get_bridge(view);

    const int16_t values[] = {-100, 155};
    via_array_desc array =
        VIA_DESC(via_array_desc, .memory = unit_upload(bridge, values, sizeof values),
                 .type = VIA_SCALAR_I16, .shape = (uint64_t[]){1, 2}, .dimensions = 2);
    via_range range;
    assert_ok(via_view_measure_array(view, &array, NULL, &range));
    assert_true(range.low == -100 && range.high == 155 && !range.has_nan);

    assert_ok(via_view_set_size(view, 4, 1));
    assert_ok(via_view_add_image(
        view, &VIA_DESC(via_image_layer_desc, .array = &array, .area = {-1, 0, 6, 1},
                        .low = range.low, .high = range.high, .colour_map = VIA_COLOUR_MAP_GREY)));
    assert_ok(
        via_view_add_box(view, &VIA_DESC(via_box_desc, .area = {3, 0, 1, 1}, .colour = GREY(9))));
    assert_ok(via_view_draw(view, NULL));

    const uint32_t expected[] = {GREY(0), GREY(0), GREY(255), GREY(9)};
    uint32_t found[4] = {0};
    void *copy = unit_upload(bridge, found, sizeof found);
    assert_ok(via_view_copy_to(view, copy, sizeof found, NULL));
    assert_ok(via_memory_read(bridge, copy, found, sizeof found, NULL));
    assert_memory_equal(found, expected, sizeof expected);
    assert_ok(via_view_read(view, found, sizeof found));
    assert_memory_equal(found, expected, sizeof expected);
    assert_ok(via_view_destroy(view));
}

typedef struct producer {
    via_preview *preview;
    const uint8_t *levels; /* each its own index */
    via_status status;
} producer;

/* An image of one level, whose size keeps changing. */
static via_status show_level(const producer *producer, uint8_t level)
{
    via_array_desc array =
        VIA_DESC(via_array_desc, .memory = producer->levels + level, .type = VIA_SCALAR_U8,
                 .shape = (uint64_t[]){level + 2U, level + 2U, 3}, .strides = (int64_t[]){0, 0, 0},
                 .dimensions = 3);
    return via_preview_update(producer->preview, &VIA_DESC(via_content_desc, .array = &array));
}

static void *produce(void *argument)
{
    producer *producer = argument;
    for (uint8_t level = 0; level < UPDATES && producer->status == VIA_OK; level++)
        producer->status = show_level(producer, level);
    return NULL;
}

static via_status read_level(via_view *view, void *level)
{
    uint32_t pixels[PIXELS];
    VIA_TRY(via_view_read(view, pixels, sizeof pixels));
    *(uint32_t *)level = pixels[0] & 255;
    for (size_t i = 0; i < PIXELS; i++) {
        if (pixels[i] != GREY(pixels[0] & 255))
            return VIA_FAIL(VIA_ERROR_DRIVER, "the picture mixes snapshots");
    }
    return VIA_OK;
}

static via_status reenter(via_view *view, void *preview)
{
    (void)view;
    return via_preview_visit(preview, reenter, preview);
}

static void threads_share_a_preview(void **state)
{
    (void)state;
    uint8_t levels[UINT8_MAX];
    for (size_t i = 0; i < sizeof levels; i++)
        levels[i] = (uint8_t)i;
    via_bridge *bridge = open_bridge();
    via_view_desc desc = small_view();
    producer first = {.levels = unit_upload(bridge, levels, sizeof levels)};
    assert_ok(via_preview_create(&desc, &first.preview));
    assert_ok(show_level(&first, 0));

    uint32_t level = 0;
    producer producers[PRODUCERS] = {first, first, first};
    via_thread threads[PRODUCERS];
    for (size_t i = 0; i < PRODUCERS; i++)
        assert_true(via_thread_create(&threads[i], produce, &producers[i]));
    for (int i = 0; i < UPDATES / 10; i++)
        assert_ok(via_preview_visit(first.preview, read_level, &level));
    for (size_t i = 0; i < PRODUCERS; i++) {
        via_thread_join(threads[i]);
        assert_int_equal(producers[i].status, VIA_OK);
    }
    assert_ok(via_preview_visit(first.preview, read_level, &level));
    assert_int_equal(level, UPDATES - 1);
    assert_int_equal(via_preview_visit(first.preview, reenter, first.preview),
                     VIA_ERROR_INVALID_ARGUMENT);

    assert_true(via_preview_is_open(first.preview));
    assert_ok(via_preview_close(first.preview));
    assert_false(via_preview_is_open(first.preview));
    assert_int_equal(show_level(&first, 1), VIA_ERROR_STALE_HANDLE);
    assert_ok(via_preview_destroy(first.preview));
    assert_ok(via_bridge_destroy(bridge));
}

/* All producers replace one item with larger and larger ones, and each has an item of its own. */
static void *produce_items(void *argument)
{
    producer *producer = argument;
    char own[VIA_ITEM_NAME_SIZE];
    (void)snprintf(own, sizeof own, "%p", argument);
    for (uint64_t count = 1; count <= UPDATES / 4 && producer->status == VIA_OK; count++) {
        via_array_desc array = VIA_DESC(via_array_desc, .memory = producer->levels,
                                        .type = VIA_SCALAR_U8, .shape = (uint64_t[]){10 * count, 3},
                                        .strides = (int64_t[]){0, 1}, .dimensions = 2);
        via_item_desc item =
            VIA_DESC(via_item_desc, .name = count % 2 ? own : "shared", .positions.array = &array);
        via_status status = via_preview_set_item(producer->preview,
                                                 &VIA_DESC(via_preview_item_desc, .item = &item));
        if (status == VIA_OK && count % 2)
            status = via_preview_hide_item(producer->preview, own, count % 3 == 0);
        else if (status == VIA_OK)
            status = via_preview_remove_item(producer->preview, own);
        producer->status = status;
    }
    return NULL;
}

static void threads_share_a_previews_items(void **state)
{
    (void)state;
    via_bridge *bridge = open_bridge();
    via_view_desc desc = small_view();
    producer first = {.levels = unit_upload(bridge, (uint8_t[]){1, 2, 3}, 3)};
    assert_ok(via_preview_create(&desc, &first.preview));

    via_hit hit = {.struct_size = sizeof hit};
    producer producers[PRODUCERS] = {first, first, first};
    via_thread threads[PRODUCERS];
    for (size_t i = 0; i < PRODUCERS; i++)
        assert_true(via_thread_create(&threads[i], produce_items, &producers[i]));
    for (int i = 0; i < UPDATES / 10; i++)
        assert_ok(via_preview_pick(first.preview, SIDE / 2.0F, SIDE / 2.0F, &hit));
    for (size_t i = 0; i < PRODUCERS; i++) {
        via_thread_join(threads[i]);
        assert_int_equal(producers[i].status, VIA_OK);
    }

    via_item_info info = {.struct_size = sizeof info};
    assert_ok(via_preview_measure_item(first.preview, "shared", &info));
    assert_int_equal(info.primitives, 10 * UPDATES / 4);
    assert_ok(via_preview_pick(first.preview, SIDE / 2.0F, SIDE / 2.0F, &hit));
    assert_string_equal(hit.name, "shared");
    assert_true(hit.position[0] == 1 && hit.position[1] == 2 && hit.position[2] == 3);

    assert_int_equal(show_level(&first, 0), VIA_ERROR_INVALID_ARGUMENT);
    assert_ok(via_preview_destroy(first.preview));
    assert_ok(via_bridge_destroy(bridge));
}

static _Thread_local bool launches_fail;

#if !VIA_ON_WINDOWS
#include <dlfcn.h>

/* Interposes the library's, through which the viewer launches on the CPU side. */
via_status via_stream_call(via_bridge *bridge, via_stream stream, via_host_function function,
                           const void *arguments, size_t size)
{
    __typeof__(&via_stream_call) real = NULL;
    *(void **)&real = dlsym(RTLD_NEXT, "via_stream_call");
    if (launches_fail)
        return VIA_NO_MEMORY("a launch");
    return real(bridge, stream, function, arguments, size);
}
#endif

static void a_failed_snapshot_leaves_the_last_good_one(void **state)
{
    (void)state;
    if (unit_bridge.compute != VIA_COMPUTE_CPU || VIA_ON_WINDOWS)
        skip();
    const uint8_t levels[] = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, [UINT8_MAX] = UINT8_MAX};
    via_view_desc desc = small_view();
    producer producer = {.levels = levels};
    assert_ok(via_preview_create(&desc, &producer.preview));
    assert_ok(show_level(&producer, 9));

    /* A higher level is a larger image, so the highest needs a new ring. */
    const uint8_t failing[] = {0, UINT8_MAX, 0};
    uint32_t found = 0;
    for (uint8_t good = 1; good < 9; good += 2) {
        assert_ok(show_level(&producer, good));
        assert_ok(show_level(&producer, (uint8_t)(good + 1)));
        launches_fail = true;
        for (size_t i = 0; i <= good / 2U % VIA_COUNT(failing); i++)
            assert_int_equal(show_level(&producer, failing[i]), VIA_ERROR_OUT_OF_MEMORY);
        launches_fail = false;
        assert_ok(via_preview_visit(producer.preview, read_level, &found));
        assert_int_equal(found, good + 1);
    }
    assert_ok(via_preview_destroy(producer.preview));
}

static void a_control_cannot_take_a_key_that_is_in_use(void **state)
{
    (void)state;
    via_preview *preview = NULL;
    via_view_desc view = small_view();
    assert_ok(via_preview_create(&view, &preview));
    via_steering *steering = via_preview_get_steering(preview);
    assert_ok(via_steering_add_pause(steering, NULL));

    via_control control;
    via_control_desc button = VIA_DESC(via_control_desc, .label = "a", .kind = VIA_CONTROL_BUTTON);
    for (const char *key = "Qs "; *key != '\0'; key++) {
        button.key = (uint32_t)*key;
        assert_int_equal(via_steering_add(steering, &button, &control), VIA_ERROR_INVALID_ARGUMENT);
    }
    button.key = 'k';
    assert_ok(via_steering_add(steering, &button, &control));
    assert_ok(via_steering_add(steering, &button, &control));
    assert_ok(via_preview_destroy(preview));
}

static via_status count_hand_overs(via_view *view, void *count)
{
    via_counters counters = {.struct_size = sizeof counters};
    VIA_TRY(via_bridge_get_counters(via_view_get_bridge(view), &counters));
    *(uint64_t *)count = counters.hand_overs;
    return VIA_OK;
}

static void points_are_measured_once_for_each_update(void **state)
{
    (void)state;
    static const float points[][3] = {{0, 0, 0}, {2, 2, 2}, {100, 100, 100}, {102, 102, 102}};
    via_bridge *bridge = open_bridge();
    const char *memory = unit_upload(bridge, points, sizeof points);
    via_preview *preview = NULL;
    via_view_desc desc = small_view();
    assert_ok(via_preview_create(&desc, &preview));

    for (size_t first = 0; first < VIA_COUNT(points); first += 2) {
        via_array_desc array =
            VIA_DESC(via_array_desc, .memory = memory + first * sizeof *points,
                     .type = VIA_SCALAR_F32, .shape = (uint64_t[]){2, 3}, .dimensions = 2);
        uint64_t counts[3] = {0};
        via_preview_camera camera;
        assert_ok(via_preview_visit(preview, count_hand_overs, &counts[0]));
        assert_ok(via_preview_update(preview, &VIA_DESC(via_content_desc, .array = &array)));
        assert_ok(via_preview_visit(preview, count_hand_overs, &counts[1]));

        assert_ok(via_preview_set_camera(preview, &(via_preview_camera){.yaw = 1}));
        assert_ok(via_preview_visit(preview, count_hand_overs, &counts[2]));
        assert_in_range(counts[2] - counts[1], 1, counts[1] - counts[0] - 1);
        assert_ok(via_preview_get_camera(preview, &camera));
        assert_true(fabs(camera.target[0] - (points[first][0] + 1)) < 1e-6);
    }
    assert_ok(via_preview_destroy(preview));
    assert_ok(via_bridge_destroy(bridge));
}

/* A preview has a second bridge, without graphics, on which these would be refused. */
static void a_preview_takes_choices_that_need_graphics(void **state)
{
    (void)state;
    via_bridge_desc bridge = unit_bridge;
    if (bridge.compute == VIA_COMPUTE_CUDA) {
        bridge.display_device = VIA_DEVICE(0);
    } else {
        bridge.api = VIA_API_OPENGL;
        bridge.flags |= VIA_BRIDGE_REGISTER_OBJECTS | VIA_BRIDGE_ALLOW_STAGED;
    }

    via_preview *preview = NULL;
    via_view_desc desc = small_view();
    desc.bridge = &bridge;
    assert_ok(via_preview_create(&desc, &preview));
    assert_ok(via_preview_destroy(preview));
}

int main(int count, char **arguments)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(packing_follows_strides_and_converts),
        cmocka_unit_test_teardown(an_image_layer_is_measured_drawn_and_copied,
                                  unit_check_validation),
        cmocka_unit_test(a_control_cannot_take_a_key_that_is_in_use),
        cmocka_unit_test(points_are_measured_once_for_each_update),
        cmocka_unit_test(a_preview_takes_choices_that_need_graphics),
        cmocka_unit_test(a_failed_snapshot_leaves_the_last_good_one),
        cmocka_unit_test_teardown(threads_share_a_preview, unit_check_validation),
        cmocka_unit_test_teardown(threads_share_a_previews_items, unit_check_validation),
    };
    unit_choose_bridge(count, arguments);
    return cmocka_run_group_tests(tests, NULL, NULL);
}
