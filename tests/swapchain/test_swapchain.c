/* The viewer's Vulkan window, on the display that the swapchain layer offers.
 *
 * It needs an X server, and VK_LAYER_PATH set as in CMakeLists.txt. */
#include "tests/swapchain/fixture.h"

#include "kit/vulkan.h"
#include "os/clock.h"

#define HANG_MS 60000
#define SHORT_TIMEOUT_MS 2000

static display_settings *const settings = &display.settings;

/* The loader would put a validation layer that only the bridge names below the swapchain layer. */
static void set_bridge_flags(uint32_t flags)
{
    const char *both = "VK_LAYER_KHRONOS_validation:" DISPLAY_LAYER;
    (void)setenv("VK_INSTANCE_LAYERS", flags & VIA_BRIDGE_VALIDATE ? both : DISPLAY_LAYER, 1);
    bridge_desc.flags = flags;
}

/* The window's next frame then builds a swapchain from the present settings. */
static void outdate_swapchain(void)
{
    settings->results[DISPLAY_ACQUIRE] = VK_ERROR_OUT_OF_DATE_KHR;
    assert_ok(draw_frame());
    settings->results[DISPLAY_ACQUIRE] = VK_SUCCESS;
}

static void test_frames_in_flight_keep_one_swapchain(void **state)
{
    (void)state;
    expect_shown(1);
    uint32_t swapchains = display.swapchains;
    expect_shown(10);
    assert_int_equal(display.swapchains, swapchains);
    assert_int_equal(display.info.imageFormat, VK_FORMAT_B8G8R8A8_UNORM);
    assert_int_equal(display.info.compositeAlpha, VK_COMPOSITE_ALPHA_OPAQUE_BIT_KHR);
}

static void test_formats(void **state)
{
    (void)state;
    const VkFormat formats[] = {VK_FORMAT_R8G8B8A8_UNORM, VK_FORMAT_A2B10G10R10_UNORM_PACK32,
                                VK_FORMAT_A2R10G10B10_UNORM_PACK32};
    via_kit kit;
    via_kit_init(&kit, via_view_get_bridge(window.view));

    for (size_t i = 0; i < VIA_COUNT(formats); i++) {
        VkFormatProperties properties;
        kit.vk.vkGetPhysicalDeviceFormatProperties(kit.info.physical_device, formats[i],
                                                   &properties);
        bool usable = properties.optimalTilingFeatures & VK_FORMAT_FEATURE_BLIT_DST_BIT;
        settings->formats[0].format = formats[i];
        outdate_swapchain();
        expect_shown(2);
        assert_int_equal(display.info.imageFormat, usable ? formats[i] : VK_FORMAT_B8G8R8A8_UNORM);
    }
}

static void test_an_hdr_colour_space_is_passed_over(void **state)
{
    (void)state;
    settings->formats[0] =
        (VkSurfaceFormatKHR){VK_FORMAT_A2B10G10R10_UNORM_PACK32, VK_COLOR_SPACE_HDR10_ST2084_EXT};
    outdate_swapchain();
    expect_shown(1);
    assert_int_equal(display.info.imageColorSpace, VK_COLOR_SPACE_SRGB_NONLINEAR_KHR);
}

static void test_a_rotated_screen_turns_the_picture_itself(void **state)
{
    (void)state;
    settings->transform = VK_SURFACE_TRANSFORM_ROTATE_180_BIT_KHR;
    outdate_swapchain();
    expect_shown(1);
    assert_int_equal(display.info.preTransform, VK_SURFACE_TRANSFORM_IDENTITY_BIT_KHR);
}

static void test_image_counts(void **state)
{
    (void)state;
    const struct {
        uint32_t least, most, extra, asked;
    } counts[] = {{1, 1, 0, 1}, {2, 2, 0, 2}, {4, 0, 1, 4}, {2, 0, 13, 3}};

    for (size_t i = 0; i < VIA_COUNT(counts); i++) {
        settings->min_images = counts[i].least;
        settings->max_images = counts[i].most;
        settings->extra_images = counts[i].extra;
        outdate_swapchain();
        expect_shown(counts[i].asked + counts[i].extra + 2);
        assert_int_equal(display.info.minImageCount, counts[i].asked);
    }
}

static void test_present_modes(void **state)
{
    (void)state;
    const VkPresentModeKHR fifo = VK_PRESENT_MODE_FIFO_KHR;
    const VkPresentModeKHR mailbox = VK_PRESENT_MODE_MAILBOX_KHR;
    const VkPresentModeKHR immediate = VK_PRESENT_MODE_IMMEDIATE_KHR;
    const struct {
        uint32_t count;
        VkPresentModeKHR offered[DISPLAY_CHOICES], without_vsync;
    } modes[] = {
        {1, {fifo}, fifo},
        {3, {fifo, immediate, VK_PRESENT_MODE_FIFO_RELAXED_KHR}, immediate},
        {3, {mailbox, immediate, fifo}, mailbox},
        {3, {immediate, fifo, mailbox}, mailbox},
    };

    for (size_t i = 0; i < VIA_COUNT(modes); i++) {
        settings->mode_count = modes[i].count;
        memcpy(settings->modes, modes[i].offered, sizeof settings->modes);
        via_view_set_vsync(window.view, false);
        expect_shown(1);
        assert_int_equal(display.info.presentMode, modes[i].without_vsync);

        via_view_set_vsync(window.view, true);
        expect_shown(1);
        assert_int_equal(display.info.presentMode, fifo);
    }
}

static void test_resizing(void **state)
{
    (void)state;
    resize_window(WIDTH + 30, HEIGHT + 7);
    expect_shown(2);
    assert_int_equal(display.info.imageExtent.width, WIDTH + 30);

    settings->size = (VkExtent2D){WIDTH, HEIGHT};
    resize_window(WIDTH, HEIGHT);
    expect_shown(2);

    /* The surface changes before the window hears of it, so the picture is stretched. */
    settings->size = (VkExtent2D){2 * WIDTH, 3 * HEIGHT};
    expect_skipped(1);
    expect_shown(2);

    settings->size = (VkExtent2D){0, 0};
    expect_skipped(3);
    settings->size = (VkExtent2D){WIDTH, HEIGHT};
    expect_shown(2);
}

static void test_results_that_are_no_failure(void **state)
{
    (void)state;
    const struct {
        display_call call;
        VkResult result;
        bool shown, rebuilt;
    } cases[] = {
        {DISPLAY_ACQUIRE, VK_SUBOPTIMAL_KHR, true, true},
        {DISPLAY_PRESENT, VK_SUBOPTIMAL_KHR, true, true},
        {DISPLAY_ACQUIRE, VK_ERROR_OUT_OF_DATE_KHR, false, true},
        {DISPLAY_PRESENT, VK_ERROR_OUT_OF_DATE_KHR, false, true},
        {DISPLAY_ACQUIRE, VK_TIMEOUT, false, false},
    };

    expect_shown(1);
    for (size_t i = 0; i < VIA_COUNT(cases); i++) {
        uint32_t swapchains = display.swapchains;
        settings->results[cases[i].call] = cases[i].result;
        (cases[i].shown ? expect_shown : expect_skipped)(2);
        settings->results[cases[i].call] = VK_SUCCESS;
        expect_shown(2);
        assert_int_equal(display.swapchains - swapchains, cases[i].rebuilt ? 2 : 0);
    }
}

static void test_a_passing_failure_only_skips_frames(void **state)
{
    (void)state;
    for (display_call call = 0; call < DISPLAY_CALLS; call++) {
        outdate_swapchain();
        settings->results[call] =
            call == DISPLAY_CREATE ? VK_ERROR_INITIALIZATION_FAILED : VK_ERROR_OUT_OF_HOST_MEMORY;
        expect_skipped(2);
        settings->results[call] = VK_SUCCESS;
        expect_shown(4);
    }
}

/* The validation layer (1.3.239) records a failed submit as if it had worked, so it is left out. */
static void test_a_failed_submit_does_not_strand_its_image(void **state)
{
    (void)state;
    set_bridge_flags(0);
    open_window();
    set_bridge_flags(unit_bridge.flags);

    settings->submit_result = VK_ERROR_OUT_OF_DEVICE_MEMORY;
    assert_int_equal(draw_frame(), VIA_ERROR_OUT_OF_MEMORY);
    settings->submit_result = VK_SUCCESS;
    expect_shown(4);
    close_views();
}

static void lose_surface_in(display_call call)
{
    outdate_swapchain();
    settings->results[call] = VK_ERROR_SURFACE_LOST_KHR;
    assert_true(via_view_poll(window.view));
    expect_skipped(1);
    assert_false(via_view_poll(window.view));
    expect_skipped(4);
    close_views();
}

static void test_a_surface_lost_in_a_present_closes_the_view(void **state)
{
    (void)state;
    lose_surface_in(DISPLAY_PRESENT);
}

static void test_a_surface_lost_in_any_other_call_closes_the_view(void **state)
{
    (void)state;
    const display_call calls[] = {DISPLAY_GET_CAPABILITIES, DISPLAY_GET_FORMATS, DISPLAY_GET_MODES,
                                  DISPLAY_CREATE, DISPLAY_ACQUIRE};
    for (size_t i = 0; i < VIA_COUNT(calls); i++) {
        reset_display();
        open_window();
        lose_surface_in(calls[i]);
    }
}

static void test_a_lasting_failure_is_reported_and_can_end(void **state)
{
    (void)state;
    outdate_swapchain();
    settings->results[DISPLAY_CREATE] = VK_ERROR_INITIALIZATION_FAILED;
    expect_skipped(2);

    via_deadline deadline = via_deadline_after(HANG_MS);
    via_status status = VIA_OK;
    while (status == VIA_OK && via_deadline_pause(&deadline))
        status = draw_frame();
    assert_int_equal(status, VIA_ERROR_NO_SWAPCHAIN);
    assert_non_null(strstr(via_error_message(), "VK_ERROR_INITIALIZATION_FAILED"));

    settings->results[DISPLAY_CREATE] = VK_SUCCESS;
    expect_shown(2);
    settings->results[DISPLAY_PRESENT] = VK_ERROR_OUT_OF_DEVICE_MEMORY;
    expect_skipped(1);
}

static void expect_refusal(const char *cause)
{
    via_view *view = NULL;
    assert_int_equal(create_view(0, &view), VIA_ERROR_NO_SWAPCHAIN);
    require(strstr(via_error_message(), cause), "'%s' lacks '%s'", via_error_message(), cause);
    reset_display();
}

static void test_an_unusable_display_is_refused_at_creation(void **state)
{
    (void)state;
    close_views();
    settings->lacks_extension = true;
    expect_refusal(VK_KHR_SWAPCHAIN_EXTENSION_NAME);
    settings->lacks_support = true;
    expect_refusal("cannot present");
    settings->format_count = 1; /* sRGB alone */
    expect_refusal("UNORM");
    settings->usage = VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT;
    expect_refusal("cannot be copied to");
    settings->extra_images = 14;
    expect_refusal("17 images");
    settings->results[DISPLAY_CREATE] = VK_ERROR_SURFACE_LOST_KHR;
    expect_refusal("vkCreateSwapchainKHR");

    via_view *view = NULL;
    settings->results[DISPLAY_CREATE] = VK_ERROR_UNKNOWN;
    assert_ok(create_view(VIA_VIEW_ALLOW_HEADLESS, &view));
    assert_non_null(strstr(via_view_get_info(view)->headless_fallback, "VK_ERROR_UNKNOWN"));
    assert_ok(via_view_destroy(view));
}

static void test_a_stalled_present_times_out_and_keeps_its_swapchain(void **state)
{
    (void)state;
    expect_shown(1);
    bridge_desc.timeout_ms = SHORT_TIMEOUT_MS;
    open_window();
    bridge_desc.timeout_ms = unit_bridge.timeout_ms;

    settings->stalled = true;
    assert_ok(draw_frame());
    via_status status = via_view_destroy(window.view);
    if (status == VIA_OK)
        window.view = NULL;
    display_resume();
    assert_int_equal(status, VIA_ERROR_TIMEOUT);
    assert_null(display.misuse);
    assert_ok(via_view_wait(window.view));
    expect_shown(2);
}

/* The control for the check that the layer makes in every present. */
static void test_the_layer_sees_a_wait_before_its_signal(void **state)
{
    (void)state;
    via_kit kit;
    via_vk_semaphore wait = {.value = 1};
    via_kit_init(&kit, via_view_get_bridge(window.view));
    assert_ok(via_kit_create_timeline(&kit, NULL, &wait.semaphore));
    assert_ok(via_view_wait(window.view));
    assert_false(display_awaits_missing_signal());

    via_vk_submit_desc submit = {.queue = kit.info.graphics.queue, .waits = &wait, .wait_count = 1};
    assert_ok(via_kit_submit(&kit, &submit));
    bool seen = display_awaits_missing_signal();
    VkSemaphoreSignalInfo info = {VK_STRUCTURE_TYPE_SEMAPHORE_SIGNAL_INFO, NULL, wait.semaphore, 1};
    assert_ok(VIA_KIT(&kit, vkSignalSemaphore, &info));
    assert_true(seen);
    assert_false(display_awaits_missing_signal());

    assert_ok(via_kit_drain(&kit));
    kit.vk.vkDestroySemaphore(kit.device, wait.semaphore, NULL);
}

/* Tests share a window for as long as it lasts, because a device is slow to create. */
static int set_up(void **state)
{
    (void)state;
    reset_display();
    if (!window.view)
        open_window();
    return 0;
}

static int tear_down_group(void **state)
{
    close_views();
    display_forget_frames();
    return check_layers(state);
}

#define TEST(function) cmocka_unit_test_setup_teardown(function, set_up, check_layers)

static const struct CMUnitTest on_every_path[] = {
    TEST(test_frames_in_flight_keep_one_swapchain),
    TEST(test_formats),
    TEST(test_an_hdr_colour_space_is_passed_over),
    TEST(test_a_rotated_screen_turns_the_picture_itself),
    TEST(test_image_counts),
    TEST(test_present_modes),
    TEST(test_resizing),
    TEST(test_results_that_are_no_failure),
    TEST(test_a_passing_failure_only_skips_frames),
    TEST(test_a_surface_lost_in_a_present_closes_the_view),
};

static const struct CMUnitTest on_one_path[] = {
    TEST(test_the_layer_sees_a_wait_before_its_signal),
    TEST(test_a_lasting_failure_is_reported_and_can_end),
    TEST(test_a_stalled_present_times_out_and_keeps_its_swapchain),
    TEST(test_a_failed_submit_does_not_strand_its_image),
    TEST(test_a_surface_lost_in_any_other_call_closes_the_view),
    TEST(test_an_unusable_display_is_refused_at_creation),
};

static int run_path(const char *name, via_transport transport, via_semaphores semaphores)
{
    int failures = 0;
    bridge_desc.transport = transport;
    bridge_desc.semaphores = semaphores;
    for (raster = VIA_RASTER_COMPUTE; raster <= VIA_RASTER_PIPELINE; raster++) {
        print_message("%s, %s\n", name, raster == VIA_RASTER_COMPUTE ? "compute" : "pipeline");
        failures += cmocka_run_group_tests(on_every_path, NULL, tear_down_group);
    }
    return failures;
}

int main(int count, char **arguments)
{
    unit_choose_bridge(count, arguments);
    bridge_desc = unit_bridge;
    set_bridge_flags(unit_bridge.flags);

    int failures = cmocka_run_group_tests(on_one_path, NULL, tear_down_group);
    failures += run_path("external", VIA_TRANSPORT_EXTERNAL, VIA_SEMAPHORES_DEFAULT);
    failures += run_path("staged", VIA_TRANSPORT_STAGED, VIA_SEMAPHORES_DEFAULT);
    if (unit_bridge.compute == VIA_COMPUTE_CUDA)
        failures += run_path("external, binary", VIA_TRANSPORT_EXTERNAL, VIA_SEMAPHORES_BINARY);
    return failures != 0;
}
