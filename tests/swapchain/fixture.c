#include "tests/swapchain/fixture.h"

#include "base/random.h"
#include "os/clock.h"

#include <viaduct/layers.h>

#define POINTS 500
#define HANG_MS 60000

via_bridge_desc bridge_desc;
via_raster raster;
scene window;
static scene twin;
static uint32_t frames_drawn;

void reset_display(void)
{
    display.settings = (display_settings)DISPLAY_DEFAULTS;
}

via_status create_view(uint32_t flags, via_view **view)
{
    return via_view_create(&VIA_DESC(via_view_desc, .bridge = &bridge_desc, .width = WIDTH,
                                     .height = HEIGHT, .flags = flags, .raster = raster),
                           view);
}

static void open_scene(uint32_t flags, scene *scene)
{
    assert_ok(create_view(flags, &scene->view));
    assert_ok(via_buffer_create(via_view_get_bridge(scene->view),
                                &VIA_DESC(via_buffer_desc, .size = POINTS * sizeof(via_point)),
                                &scene->points));
    *via_view_get_camera(scene->view) = (via_camera){.distance = 4, .field_of_view = 1};
}

void open_window(void)
{
    assert_ok(via_view_destroy(window.view));
    window.view = NULL;
    open_scene(0, &window);
    require(display.above_driver, "the swapchain layer is not loaded, or not the lowest layer");
}

void close_views(void)
{
    via_status status = via_view_destroy(window.view);
    status = VIA_FIRST_FAILURE(status, via_view_destroy(twin.view));
    window = twin = (scene){0};
    assert_ok(status);
}

void resize_window(uint32_t width, uint32_t height)
{
    const via_view_info *info = via_view_get_info(window.view);
    via_deadline deadline = via_deadline_after(HANG_MS);
    assert_ok(via_view_set_size(window.view, width, height));
    while (via_view_poll(window.view) && (info->next_width != width || info->next_height != height))
        require(via_deadline_pause(&deadline), "the window never took its new size");
}

static void keep_stream_busy(const void *arguments)
{
    (void)arguments;
    via_clock_sleep(4 * VIA_NS_PER_MS);
}

/* The stream is still busy at the return, so that a present which does not wait comes too early. */
static void write_points(const scene *scene, uint64_t seed)
{
    via_point points[POINTS];
    for (size_t i = 0; i < POINTS; i++) {
        points[i].x = (float)via_random_normal(&seed);
        points[i].y = (float)i / POINTS;
        points[i].z = (float)via_random_normal(&seed);
        points[i].colour = VIA_COLOUR(i % 256, i * 7 % 256, 255 - i / 2, 255);
    }

    via_bridge *bridge = via_view_get_bridge(scene->view);
    via_mapping mapped;
    assert_ok(via_map(bridge, &(via_access){scene->points, VIA_DISCARD}, 1, NULL, &mapped));
    assert_ok(via_memory_write(bridge, mapped.pointer, points, sizeof points, NULL));
    if (scene == &window)
        assert_ok(via_stream_call(bridge, NULL, keep_stream_busy, NULL, 0));
    assert_ok(via_unmap(bridge, &scene->points, 1, NULL));
}

/* Every other frame has text, which the pipeline lays over its points in a second submit. */
static via_status draw(const scene *scene, uint32_t frame)
{
    write_points(scene, frame);
    via_text_desc text =
        VIA_DESC(via_text_desc, .text = "Viaduct", .y = 20, .colour = VIA_COLOUR(255, 200, 0, 255));
    if (frame % 2 == 0)
        assert_ok(via_view_add_text(scene->view, &text));

    via_points_desc points = VIA_DESC(via_points_desc, .buffer = scene->points, .count = POINTS,
                                      .blend = VIA_BLEND_DEPTH);
    return via_view_draw(scene->view, &VIA_DESC(via_frame_desc, .points = &points));
}

via_status draw_frame(void)
{
    return draw(&window, frames_drawn++);
}

static display_frame read_view(via_view *view)
{
    const via_view_info *info = via_view_get_info(view);
    size_t size = sizeof(uint32_t) * info->width * info->height;
    display_frame frame = {VK_FORMAT_R8G8B8A8_UNORM, {info->width, info->height}, malloc(size)};
    assert_ok(via_view_read(view, frame.pixels, size));
    return frame;
}

static uint32_t to_8_bits(uint32_t channel)
{
    return ((channel & 1023) * 255 + 511) / 1023;
}

static uint32_t to_rgba(VkFormat format, uint32_t pixel)
{
    if (format == VK_FORMAT_A2R10G10B10_UNORM_PACK32 ||
        format == VK_FORMAT_A2B10G10R10_UNORM_PACK32)
        pixel = VIA_COLOUR(to_8_bits(pixel), to_8_bits(pixel >> 10), to_8_bits(pixel >> 20),
                           (pixel >> 30) * 85);
    if (format == VK_FORMAT_A2R10G10B10_UNORM_PACK32 || format == VK_FORMAT_B8G8R8A8_UNORM)
        pixel = (pixel & 0xFF00FF00) | (pixel >> 16 & 255) | (pixel & 255) << 16;
    return pixel;
}

/* `found` may be a whole multiple of the window's size. */
static void compare_with_twin(const display_frame *found, uint32_t frame)
{
    const via_view_info *info = via_view_get_info(window.view);
    if (!twin.view)
        open_scene(VIA_VIEW_HEADLESS, &twin);
    assert_ok(via_view_set_size(twin.view, info->width, info->height));
    assert_ok(draw(&twin, frame));
    display_frame expected = read_view(twin.view);

    uint32_t wrong = 0;
    uint32_t lit = 0;
    for (uint32_t i = 0; i < found->size.width * found->size.height; i++) {
        uint32_t x = i % found->size.width * info->width / found->size.width;
        uint32_t y = i / found->size.width * info->height / found->size.height;
        uint32_t colour = expected.pixels[y * info->width + x];
        wrong += to_rgba(found->format, found->pixels[i]) != colour;
        lit += colour != expected.pixels[info->width - 1];
    }
    free(expected.pixels);
    require(wrong == 0, "frame %u differs from the headless picture in %u pixels", frame, wrong);
    require(lit >= POINTS / 2, "frame %u is nearly empty", frame);
}

static void draw_frames(uint32_t count)
{
    display_finish();
    display_forget_frames();
    for (uint32_t i = 0; i < count; i++)
        assert_ok(draw_frame());
    display_finish();
}

void expect_shown(uint32_t count)
{
    draw_frames(count);
    assert_int_equal(display.frame_count, count);

    const via_view_info *info = via_view_get_info(window.view);
    VkExtent2D size = display.settings.size;
    if (size.width == DISPLAY_ANY_SIZE.width)
        size = (VkExtent2D){info->width, info->height};
    for (uint32_t i = 0; i < count; i++) {
        assert_memory_equal(&display.frames[i].size, &size, sizeof size);
        compare_with_twin(&display.frames[i], frames_drawn - count + i);
    }
}

void expect_skipped(uint32_t count)
{
    draw_frames(count);
    assert_int_equal(display.frame_count, 0);

    display_frame latest = read_view(window.view);
    compare_with_twin(&latest, frames_drawn - 1);
    free(latest.pixels);
}

int check_layers(void **state)
{
    const char *misuse = display.misuse;
    display.misuse = NULL;
    if (misuse)
        print_error("%s\n", misuse);
    return unit_check_validation(state) + (misuse != NULL);
}
